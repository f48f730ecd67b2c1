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

// An unsigned integer of `size` bytes; 0 if it lies outside.
size_t number_at(Bytes bytes, size_t offset, size_t size, bool big_endian = true) {
  if (offset + size > bytes.size()) return 0;
  size_t number = 0;
  for (size_t i = 0; i < size; ++i)
    number = number << 8 | bytes[offset + (big_endian ? i : size - 1 - i)];
  return number;
}

// The Orientation tag of a TIFF file, which is also what an EXIF block is; 0 if there is none.
long tiff_orientation(Bytes tiff) {
  constexpr size_t entry_bytes = 12;
  constexpr size_t orientation_tag = 0x112;
  const bool big_endian = number_at(tiff, 0, 1) == 'M';
  const size_t directory = number_at(tiff, 4, 4, big_endian);
  for (size_t i = 0; i < number_at(tiff, directory, 2, big_endian); ++i) {
    const size_t entry = directory + 2 + i * entry_bytes;
    if (number_at(tiff, entry, 2, big_endian) == orientation_tag) {
      return static_cast<long>(number_at(tiff, entry + 8, 2, big_endian));
    }
  }
  return 0;
}

// After the signature, each chunk is a length, a type, the data and a checksum.
Bytes png_exif(Bytes png) {
  for (size_t chunk = 8; chunk + 8 <= png.size(); chunk += 12 + number_at(png, chunk, 4)) {
    if (std::memcmp(&png[chunk + 4], "eXIf", 4) == 0) return png.subspan(chunk + 8);
  }
  return {};
}

}  // namespace

sdk::Orientation orientation_of(const AVFrame& frame, const AVStream& stream,
                                const AVPacket& packet) {
  // FFmpeg's decoders for these two pass over the tag.
  const Bytes file(packet.data, packet.size);
  const AVCodecID codec = stream.codecpar->codec_id;
  if (codec == AV_CODEC_ID_TIFF || codec == AV_CODEC_ID_PNG) {
    const long tag = tiff_orientation(codec == AV_CODEC_ID_PNG ? png_exif(file) : file);
    if (tag != 0) return from_exif(tag);
  }
  // Its WebP decoder gives the tag, but no matrix.
  if (const AVDictionaryEntry* tag = av_dict_get(frame.metadata, "Orientation", nullptr, 0)) {
    return from_exif(std::strtol(tag->value, nullptr, 10));
  }
  const AVFrameSideData* side = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX);
  return from_matrix(side ? Bytes(side->data, side->size) : stream_matrix(stream));
}

}  // namespace haarness::ffmpeg
