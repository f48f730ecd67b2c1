// Videos and images through FFmpeg, with luma taken straight from the decoder.
#include <haarness/sdk/source.hpp>

#include <algorithm>
#include <string>

#include "container.hpp"
#include "luma.hpp"
#include "orientation.hpp"

namespace haarness::ffmpeg {
namespace {

constexpr const char* concealed = "parts of the picture were lost";

Owned<AVCodecContext> open_decoder(const Container& container, int threads,
                                   ConcealmentWatch& concealment) {
  const AVCodecParameters& stream = *container.stream().codecpar;
  const AVCodec* codec = avcodec_find_decoder(stream.codec_id);
  if (codec == nullptr) {
    throw sdk::Failure(HAARNESS_UNSUPPORTED, std::string("FFmpeg has no decoder for its codec, ") +
                                                 avcodec_get_name(stream.codec_id));
  }
  const LogListener log;
  Owned<AVCodecContext> decoder = own(avcodec_alloc_context3(codec));
  int status = avcodec_parameters_to_context(decoder.get(), &stream);
  concealment.watch(*decoder);
  decoder->pkt_timebase = container.stream().time_base;
  decoder->max_pixels = HAARNESS_MAX_PIXELS;
  // Each thread holds frames of its own, and FFmpeg itself stops at 16.
  decoder->thread_count = std::min(threads, 16);
  // Threads for several frames at once would idle on a photo.
  if (container.holds_images()) decoder->thread_type = FF_THREAD_SLICE;
  // Crops exactly, though the rows then lose their alignment.
  decoder->flags |= AV_CODEC_FLAG_UNALIGNED;
  // Otherwise a JPEG that is cut short passes for whole, with whatever its lower rows held before.
  if (stream.codec_id == AV_CODEC_ID_MJPEG) decoder->err_recognition |= AV_EF_EXPLODE;
  if (status >= 0) status = avcodec_open2(decoder.get(), codec, nullptr);
  if (status < 0) throw sdk::Failure(HAARNESS_DAMAGED, "cannot be decoded: " + log.cause(status));
  return decoder;
}

class Decoder final : public sdk::Source {
 public:
  explicit Decoder(const haarness_source_request& request)
      : container_(request.path),
        decoder_(open_decoder(container_, request.threads, concealment_)) {
    if (request.size < offsetof(haarness_source_request, colour) + sizeof request.colour) return;
    samples_ = request.samples;
    colour_ = request.colour != 0;
  }

  int64_t frame_count() const override { return container_.frame_count(); }
  const char* notice() const override { return container_.notice().c_str(); }

  std::optional<sdk::Picture> next() override {
    if (!receive()) {
      if (concealment_.saw_any()) note_damage(concealed);
      if (!damage_.empty()) throw sdk::Failure(HAARNESS_DAMAGED, describe_damage());
      return std::nullopt;
    }
    if (frame_->decode_error_flags != 0 || (frame_->flags & AV_FRAME_FLAG_CORRUPT) != 0) {
      note_damage(concealed);
    }
    geometry_ = {frame_->width, frame_->height, container_.pixel_aspect(*frame_),
                 orientation_of(*frame_, container_.stream(), *packet_)};
    if (const auto reason = geometry_.objection())
      throw sdk::Failure(HAARNESS_UNSUPPORTED, *reason);
    luma_.bind(*frame_);
    if (samples_ != nullptr) give_samples();
    ++frames_;
    return sdk::Picture{geometry_.shown(), container_.time_us(*frame_)};
  }

  void read(const haarness_buffer& luma) override {
    presenter_.write(geometry_, luma, [this](int y, uint8_t* gray) { luma_.read_row(y, gray); });
  }

 private:
  void give_samples() {
    luma_.read_samples(colour_, *samples_);
    samples_->pixel_aspect = geometry_.pixel_aspect;
    samples_->transpose = geometry_.orientation.transpose;
    samples_->flip_x = geometry_.orientation.flip_x;
    samples_->flip_y = geometry_.orientation.flip_y;
  }

  // Decodes into frame_, going on past whatever is damaged. False at the end.
  bool receive() {
    // A decoder that is being drained may fail for ever.
    constexpr int most_failures_in_a_row = 256;
    for (int failures = 0; failures < most_failures_in_a_row;) {
      const int status =
          decode([this] { return avcodec_receive_frame(decoder_.get(), frame_.get()); });
      if (status >= 0) return true;
      if (status == AVERROR_EOF) return false;
      if (status != AVERROR(EAGAIN) || drained_) {
        ++failures;
        continue;
      }
      failures = 0;
      drained_ = !container_.read(*packet_);
      note_damage(container_.damage());
      // An empty packet repeats the last picture, but the decoder would take it for the end.
      if (!drained_ && packet_->size == 0) continue;
      decode([this] {
        return avcodec_send_packet(decoder_.get(), drained_ ? nullptr : packet_.get());
      });
    }
    note_damage("the decoder is stuck");
    return false;
  }

  template <class Call>
  int decode(const Call& call) {
    const LogListener log;
    const int status = call();
    if (status < 0 && status != AVERROR(EAGAIN) && status != AVERROR_EOF)
      note_damage(log.cause(status));
    return status;
  }

  void note_damage(const std::string& cause) {
    if (damage_.empty()) damage_ = cause;
  }

  std::string describe_damage() const {
    const std::string count = std::to_string(frames_);
    if (container_.ended_early()) {
      return "ended early: " + count + " of " + std::to_string(container_.frame_count()) +
             " frames";
    }
    return "damaged or cut short (" + damage_ + "); frames decoded: " + count;
  }

  Container container_;
  ConcealmentWatch concealment_;
  Owned<AVCodecContext> decoder_;
  Owned<AVPacket> packet_ = own(av_packet_alloc());
  Owned<AVFrame> frame_ = own(av_frame_alloc());
  bool drained_ = false;
  int64_t frames_ = 0;
  std::string damage_;  // the first that was found

  haarness_samples* samples_ = nullptr;  // the host's
  bool colour_ = false;
  sdk::Geometry geometry_;
  LumaReader luma_;
  sdk::Presenter presenter_;
};

}  // namespace
}  // namespace haarness::ffmpeg

const haarness_plugin* haarness_plugin_entry() {
  return haarness::sdk::source_plugin<haarness::ffmpeg::Decoder>(
      "Videos and images, through FFmpeg's libavformat " AV_STRINGIFY(LIBAVFORMAT_VERSION));
}
