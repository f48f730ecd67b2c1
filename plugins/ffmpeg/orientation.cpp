#include "orientation.hpp"

#include <array>
#include <cstdlib>
#include <cstring>
#include <span>

namespace haarness::ffmpeg {
namespace {

using Bytes = std::span<const uint8_t>;

Bytes stream_matrix(const AVStream& stream) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
  const AVPacketSideData* side =
      av_packet_side_data_get(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data,
                              AV_PKT_DATA_DISPLAYMATRIX);
  return side ? Bytes(side->data, side->size) : Bytes();
#else
  size_t size = 0;
  const uint8_t* data = av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, &size);
  return {data, size};
#endif
}

// The stored point (x, y) is shown at (m[0] x + m[3] y, m[1] x + m[4] y), but for a shift.
sdk::Orientation from_matrix(Bytes bytes) {
  std::array<int32_t, 9> m{};
  if (bytes.size() < sizeof m) return {};
  std::memcpy(m.data(), bytes.data(), sizeof m);
  if (std::llabs(m[1]) > std::llabs(m[0])) return {true, m[3] < 0, m[1] < 0};
  return {false, m[0] < 0, m[4] < 0};
}

sdk::Orientation from_exif(long tag) {
  if (tag < 1 || tag > 8) return {};
  const long corner = (tag - 1) % 4;  // that the stored origin goes to, clockwise from top left
  return {tag > 4, corner == 1 || corner == 2, corner >= 2};
}

}  // namespace

sdk::Orientation orientation_of(const AVFrame& frame, const AVStream& stream) {
  // The tag comes first: the WebP decoder gives no matrix for it.
  if (const AVDictionaryEntry* tag = av_dict_get(frame.metadata, "Orientation", nullptr, 0)) {
    return from_exif(std::strtol(tag->value, nullptr, 10));
  }
  const AVFrameSideData* side = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX);
  return from_matrix(side ? Bytes(side->data, side->size) : stream_matrix(stream));
}

}  // namespace haarness::ffmpeg
