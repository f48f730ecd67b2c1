#include "container.hpp"

#include <haarness/sdk/status.hpp>

#include <algorithm>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

namespace haarness::ffmpeg {
namespace {

constexpr AVRational microsecond = {1, AV_TIME_BASE};

Owned<AVFormatContext> open_file(const char* path) {
  AVDictionary* options = nullptr;
  // Without this, a playlist or a session description could name a network address.
  av_dict_set(&options, "protocol_whitelist", "file", 0);
  // Without this, "shot%03d.png" would mean a sequence of other files.
  av_dict_set(&options, "pattern_type", "none", 0);
  const LogListener log;
  AVFormatContext* format = nullptr;
  // Without the prefix, "cam1:12.30.mp4" would name a protocol.
  const int status =
      avformat_open_input(&format, (std::string("file:") + path).c_str(), nullptr, &options);
  av_dict_free(&options);
  if (status < 0) {
    throw sdk::Failure(HAARNESS_DAMAGED,
                       "cannot be read as a video or image: " + log.cause(status));
  }
  return own(format);
}

// FFmpeg takes a text file for a film of a terminal that prints it.
bool is_text(AVCodecID codec) {
  return codec == AV_CODEC_ID_ANSI || codec == AV_CODEC_ID_BINTEXT || codec == AV_CODEC_ID_XBIN ||
         codec == AV_CODEC_ID_IDF;
}

// Each tile of a HEIF photo is a stream of its own.
bool is_tiled([[maybe_unused]] const AVFormatContext& format) {
#if LIBAVFORMAT_VERSION_MAJOR >= 61
  return std::ranges::any_of(
      std::span(format.stream_groups, format.nb_stream_groups),
      [](auto* group) { return group->type == AV_STREAM_GROUP_PARAMS_TILE_GRID; });
#else
  return false;
#endif
}

auto merit(const AVStream* stream) {
  return std::tuple(stream->nb_frames != 1, (stream->disposition & AV_DISPOSITION_DEFAULT) != 0,
                    int64_t{stream->codecpar->width} * stream->codecpar->height);
}

}  // namespace

Container::Container(const char* path) : format_(open_file(path)) {
  const std::string_view demuxer = format_->iformat->name;
  holds_images_ = demuxer == "image2" || demuxer.ends_with("_pipe");
  // For a photo this would only decode it twice.
  if (!holds_images_) {
    // It reads ahead, perhaps to the end. What it fails to find, the decoder reports.
    const LogListener log(format_.get());
    avformat_find_stream_info(format_.get(), nullptr);
    damage_ = log.cause(0);
  }
  choose_stream();
  frame_rate_ = av_guess_frame_rate(format_.get(), stream_, nullptr);
  if (frame_rate_.num <= 0 || frame_rate_.den <= 0) frame_rate_ = {25, 1};
}

void Container::choose_stream() {
  std::vector<AVStream*> films;
  bool has_cover = false;
  for (AVStream* stream : std::span(format_->streams, format_->nb_streams)) {
    stream->discard = AVDISCARD_ALL;
    const AVCodecParameters& codec = *stream->codecpar;
    if ((stream->disposition & AV_DISPOSITION_ATTACHED_PIC) != 0) {
      has_cover = true;
    } else if (codec.codec_type == AVMEDIA_TYPE_VIDEO && !is_text(codec.codec_id)) {
      films.push_back(stream);
    }
  }
  if (films.empty()) {
    throw sdk::Failure(HAARNESS_FAILED,
                       has_cover ? "no video stream (only cover art)" : "no video stream");
  }
  if (is_tiled(*format_)) {
    throw sdk::Failure(HAARNESS_UNSUPPORTED,
                       "images made of tiles are not supported; convert it to PNG");
  }
  stream_ = *std::ranges::max_element(films, {}, merit);
  stream_->discard = AVDISCARD_DEFAULT;
  if (films.size() > 1) {
    notice_ = "it has " + std::to_string(films.size()) + " video streams; reading stream " +
              std::to_string(stream_->index);
  }
}

int64_t Container::frame_count() const {
  if (holds_images_) return 1;
  if (stream_->nb_frames > 0) return stream_->nb_frames;
  if (format_->duration <= 0) return 0;
  return std::max<int64_t>(av_rescale_q(format_->duration, microsecond, av_inv_q(frame_rate_)), 0);
}

bool Container::read(AVPacket& packet) {
  // A demuxer that skips over damage, or meets the end too soon, may only log it.
  const LogListener log(format_.get());
  int status = 0;
  do {
    av_packet_unref(&packet);
    status = av_read_frame(format_.get(), &packet);
  } while (status >= 0 && packet.stream_index != stream_->index);
  if (damage_.empty()) damage_ = log.cause(status == AVERROR_EOF ? 0 : status);
  if (status < 0) return false;
  if ((packet.flags & AV_PKT_FLAG_CORRUPT) == 0) {
    ++whole_packets_;
  } else if (damage_.empty()) {
    damage_ = "a packet is incomplete";
  }
  return true;
}

int64_t Container::time_us(const AVFrame& frame) {
  // A bare stream's timestamps are FFmpeg's own guesses, and not always in order.
  const bool is_bare = holds_images_ || (format_->iformat->flags & AVFMT_NOTIMESTAMPS) != 0;
  if (!is_bare && frame.best_effort_timestamp != AV_NOPTS_VALUE) {
    const int64_t start_us = format_->start_time == AV_NOPTS_VALUE ? 0 : format_->start_time;
    last_stamp_us_ = av_sat_sub64(
        av_rescale_q(frame.best_effort_timestamp, stream_->time_base, microsecond), start_us);
    frames_since_stamp_ = 0;
  }
  return av_sat_add64(last_stamp_us_,
                      av_rescale_q(frames_since_stamp_++, av_inv_q(frame_rate_), microsecond));
}

double Container::pixel_aspect(AVFrame& frame) const {
  return av_q2d(av_guess_sample_aspect_ratio(format_.get(), stream_, &frame));
}

}  // namespace haarness::ffmpeg
