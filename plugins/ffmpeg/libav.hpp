// Ownership, errors and logging for FFmpeg's libraries.
#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
}

#include <memory>
#include <new>
#include <string>

namespace haarness::ffmpeg {

struct Release {
  void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
  void operator()(AVFormatContext* format) const { avformat_close_input(&format); }
  void operator()(AVFrame* frame) const { av_frame_free(&frame); }
  void operator()(AVPacket* packet) const { av_packet_free(&packet); }
};

template <class T>
using Owned = std::unique_ptr<T, Release>;

template <class T>
Owned<T> own(T* allocated) {
  if (allocated == nullptr) throw std::bad_alloc();
  return Owned<T>(allocated);
}

// FFmpeg gives the real cause of a failure, such as "moov atom not found", only in its log. While
// one of these lives, it hears the errors that its thread logs. Nothing is ever printed.
class LogListener {
 public:
  // Only what `speaker` logs, unless that is null.
  explicit LogListener(const void* speaker = nullptr);
  LogListener(const LogListener&) = delete;
  LogListener& operator=(const LogListener&) = delete;
  ~LogListener();

  // The first error that it heard, or else the text for `code` if that is below 0, or else nothing.
  std::string cause(int code) const;

 private:
  friend void hear_log(void* speaker, int level, const char* format, va_list arguments);

  const void* speaker_;
  std::string first_error_;
};

// Notices when a decoder paints over errors. A frame's own flags should say so, but FFmpeg 5's
// H.264 decoder loses them between its threads, which leaves the log.
class ConcealmentWatch {
 public:
  // The decoder is not yet open, and is destroyed first.
  void watch(AVCodecContext& decoder);
  ConcealmentWatch() = default;
  ConcealmentWatch(const ConcealmentWatch&) = delete;
  ConcealmentWatch& operator=(const ConcealmentWatch&) = delete;
  ~ConcealmentWatch();

  bool saw_any() const;
};

}  // namespace haarness::ffmpeg
