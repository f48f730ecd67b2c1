#include "libav.hpp"

#include <cstdio>
#include <cstring>
#include <mutex>

namespace haarness::ffmpeg {
namespace {

thread_local LogListener* listener = nullptr;

}  // namespace

LogListener::LogListener(const void* speaker) : speaker_(speaker) {
  static std::once_flag installed;
  std::call_once(installed, av_log_set_callback, hear);
  listener = this;
}

LogListener::~LogListener() { listener = nullptr; }

void LogListener::hear(void* speaker, int level, const char* format, va_list arguments) {
  if (level > AV_LOG_ERROR || listener == nullptr || !listener->first_error_.empty()) return;
  if (listener->speaker_ != nullptr && listener->speaker_ != speaker) return;
  char line[256];
  std::vsnprintf(line, sizeof line, format, arguments);
  listener->first_error_.assign(line, std::strcspn(line, "\n"));
}

std::string LogListener::cause(int code) const {
  if (!first_error_.empty() || code >= 0) return first_error_;
  char text[AV_ERROR_MAX_STRING_SIZE];
  return av_make_error_string(text, sizeof text, code);
}

}  // namespace haarness::ffmpeg
