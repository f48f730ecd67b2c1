#pragma once

#include <string>

#include "libav.hpp"

namespace haarness::ffmpeg {

// A local file, and the one video stream of it that a player would show.
class Container {
 public:
  // Throws, with the cause, if the file cannot be opened or has no such stream.
  explicit Container(const char* path);

  const AVStream& stream() const { return *stream_; }
  // Names the stream, where there was a choice.
  const std::string& notice() const { return notice_; }
  // An image, or images with no container around them.
  bool holds_images() const { return holds_images_; }
  // An estimate; 0 if unknown.
  int64_t frame_count() const;

  // The stream's next packet, or false at the end.
  bool read(AVPacket& packet);
  // The first that was met so far, or nothing.
  const std::string& damage() const { return damage_; }
  // After the end: whether the file promised more packets than it gave.
  bool ended_early() const { return whole_packets_ < stream_->nb_frames; }

  // Takes each frame in order. One without a timestamp follows the last at the frame rate.
  int64_t time_us(const AVFrame& frame);
  // 0 if unknown.
  double pixel_aspect(AVFrame& frame) const;

 private:
  void choose_stream();

  Owned<AVFormatContext> format_;
  AVStream* stream_ = nullptr;
  std::string notice_;
  std::string damage_;
  bool holds_images_ = false;
  AVRational frame_rate_{};
  int64_t whole_packets_ = 0;
  int64_t last_stamp_us_ = 0;
  int64_t frames_since_stamp_ = 0;
};

}  // namespace haarness::ffmpeg
