#include "libav.hpp"

#include <cstdio>
#include <cstring>
#include <map>
#include <mutex>
#include <string_view>

namespace haarness::ffmpeg {
namespace {

thread_local LogListener* listener = nullptr;

// Whether each watch saw any. A decoder's threads know their watch from AVCodecContext::opaque,
// which other users of FFmpeg in this process fill with anything.
struct Watches {
  std::mutex mutex;
  std::map<const void*, bool> saw_any;
};

Watches& watches() {
  static Watches all;
  return all;
}

void note_concealment(const void* speaker) {
  if (speaker == nullptr || *static_cast<const AVClass* const*>(speaker) != avcodec_get_class())
    return;
  const std::scoped_lock lock(watches().mutex);
  const auto watch = watches().saw_any.find(static_cast<const AVCodecContext*>(speaker)->opaque);
  if (watch != watches().saw_any.end()) watch->second = true;
}

}  // namespace

void hear_log(void* speaker, int level, const char* format, va_list arguments) {
  if (std::string_view(format).starts_with("concealing ")) note_concealment(speaker);
  if (level > AV_LOG_ERROR || listener == nullptr || !listener->first_error_.empty()) return;
  if (listener->speaker_ != nullptr && listener->speaker_ != speaker) return;
  char line[256];
  std::vsnprintf(line, sizeof line, format, arguments);
  listener->first_error_.assign(line, std::strcspn(line, "\n"));
}

LogListener::LogListener(const void* speaker) : speaker_(speaker) {
  static std::once_flag installed;
  std::call_once(installed, av_log_set_callback, hear_log);
  listener = this;
}

LogListener::~LogListener() { listener = nullptr; }

std::string LogListener::cause(int code) const {
  if (!first_error_.empty() || code >= 0) return first_error_;
  char text[AV_ERROR_MAX_STRING_SIZE];
  return av_make_error_string(text, sizeof text, code);
}

void ConcealmentWatch::watch(AVCodecContext& decoder) {
  const std::scoped_lock lock(watches().mutex);
  watches().saw_any[this] = false;
  decoder.opaque = this;
}

ConcealmentWatch::~ConcealmentWatch() {
  const std::scoped_lock lock(watches().mutex);
  watches().saw_any.erase(this);
}

bool ConcealmentWatch::saw_any() const {
  const std::scoped_lock lock(watches().mutex);
  return watches().saw_any.at(this);
}

}  // namespace haarness::ffmpeg
