#include "luma.hpp"

#include <haarness/sdk/status.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <string_view>
#include <tuple>

namespace haarness::ffmpeg {
namespace {

// OpenCV's COLOR_BGR2GRAY weighs red, green and blue so, in units of 2^-15.
constexpr std::array<int, 3> weights = {9798, 19235, 3735};
constexpr int weight_bits = 15;

uint8_t gray_of(uint8_t red, uint8_t green, uint8_t blue) {
  const int sum = red * weights[0] + green * weights[1] + blue * weights[2];
  return static_cast<uint8_t>((sum + (1 << (weight_bits - 1))) >> weight_bits);
}

bool has(const AVPixFmtDescriptor& format, uint64_t flags) { return (format.flags & flags) != 0; }

bool is_supported(const AVPixFmtDescriptor& format) {
  const std::string_view name = format.name;
  // Luma is not evenly spaced in uyyvyy411.
  return !has(format, AV_PIX_FMT_FLAG_FLOAT | AV_PIX_FMT_FLAG_BAYER | AV_PIX_FMT_FLAG_HWACCEL) &&
         !name.starts_with("xyz") && name != "uyyvyy411" && format.comp[0].depth <= 16;
}

// YUV is limited unless it says otherwise. Gray never is.
bool is_limited(const AVFrame& frame, const AVPixFmtDescriptor& format) {
  return format.nb_components >= 3 && !has(format, AV_PIX_FMT_FLAG_RGB) &&
         frame.color_range != AVCOL_RANGE_JPEG &&
         !std::string_view(format.name).starts_with("yuvj");
}

bool fills_native_words(const AVPixFmtDescriptor& format, int component) {
  const AVComponentDescriptor& place = format.comp[component];
  return place.depth > 8 && place.step == 2 && place.shift == 0 &&
         has(format, AV_PIX_FMT_FLAG_BE) == (std::endian::native == std::endian::big);
}

// Red, green and blue, from the palette.
std::array<uint8_t, 3> colour_of(const AVFrame& frame, int index) {
  uint32_t argb = 0;
  std::memcpy(&argb, frame.data[1] + sizeof argb * index, sizeof argb);
  return {static_cast<uint8_t>(argb >> 16), static_cast<uint8_t>(argb >> 8),
          static_cast<uint8_t>(argb)};
}

// Of red and of blue.
std::pair<double, double> luma_shares(const AVFrame& frame) {
  switch (frame.colorspace) {
    case AVCOL_SPC_UNSPECIFIED:
    case AVCOL_SPC_BT470BG:
    case AVCOL_SPC_SMPTE170M:
      return {0.299, 0.114};
    case AVCOL_SPC_BT709:
      return {0.2126, 0.0722};
    case AVCOL_SPC_BT2020_NCL:
      return {0.2627, 0.0593};
    default:
      const char* name = av_color_space_name(frame.colorspace);
      throw sdk::Failure(HAARNESS_UNSUPPORTED, std::string("its colour matrix is ") +
                                                   (name ? name : "unknown") +
                                                   "; rgb needs BT.601, BT.709 or BT.2020");
  }
}

}  // namespace

void LumaReader::bind(const AVFrame& frame) {
  const AVPixFmtDescriptor* format = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
  if (format == nullptr || !is_supported(*format)) {
    throw sdk::Failure(HAARNESS_UNSUPPORTED,
                       std::string("the pixel format ") + (format ? format->name : "none") +
                           " is not supported; convert it to 8 or 16 bits of gray, YUV or RGB");
  }
  const bool limited = is_limited(frame, *format);
  if (format != format_ || limited != limited_) {
    const int bits = format->comp[0].depth;
    levels_ = limited ? sdk::Levels::limited(bits) : sdk::Levels::full(bits);
  }
  frame_ = &frame;
  format_ = format;
  limited_ = limited;
  if (!has(*format, AV_PIX_FMT_FLAG_PAL)) return;
  for (int index = 0; index < AVPALETTE_COUNT; ++index) {
    const auto [red, green, blue] = colour_of(frame, index);
    palette_[index] = gray_of(red, green, blue);
  }
}

const uint8_t* LumaReader::row_start(int component, int y) const {
  const AVComponentDescriptor& place = format_->comp[component];
  return frame_->data[place.plane] + ptrdiff_t{y} * frame_->linesize[place.plane] + place.offset;
}

void LumaReader::unpack(int component, int y, int width, uint16_t* row) const {
  const AVComponentDescriptor& place = format_->comp[component];
  if (place.depth == 8 && place.step == 1) {
    std::copy_n(row_start(component, y), width, row);
  } else if (fills_native_words(*format_, component)) {
    std::memcpy(row, row_start(component, y), width * sizeof *row);
  } else {
    const uint8_t* planes[4];
    std::copy_n(frame_->data, std::size(planes), planes);
    av_read_image_line2(row, planes, frame_->linesize, format_, 0, y, component, width, 0,
                        sizeof *row);
  }
}

const uint16_t* LumaReader::unpack(int component, int y) {
  std::vector<uint16_t>& row = unpacked_[component];
  row.resize(frame_->width);
  unpack(component, y, frame_->width, row.data());
  return row.data();
}

void LumaReader::read_plane(int component, int width, int height) {
  const bool has_palette = has(*format_, AV_PIX_FMT_FLAG_PAL);
  const int stored = has_palette ? 0 : component;
  std::vector<uint16_t>& plane = planes_[component];
  plane.resize(static_cast<size_t>(width) * height);
  for (int y = 0; y < height; ++y) unpack(stored, y, width, &plane[static_cast<size_t>(y) * width]);

  if (has_palette) {
    for (uint16_t& sample : plane) sample = colour_of(*frame_, sample)[component];
  } else if (const int white = (1 << format_->comp[stored].depth) - 1; white < 255) {
    // The components of such formats differ in depth, and the host takes one for all.
    const bool inverted = frame_->format == AV_PIX_FMT_MONOWHITE;
    for (uint16_t& sample : plane)
      sample = ((inverted ? 1 - sample : sample) * 255 + white / 2) / white;
  }
}

void LumaReader::read_samples(bool colour, haarness_samples& samples) {
  const bool is_rgb = has(*format_, AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL);
  const bool has_chroma = colour && !is_rgb && format_->nb_components >= 3;
  samples.model = is_rgb ? HAARNESS_RGB : has_chroma ? HAARNESS_YUV : HAARNESS_GRAY;
  samples.width = frame_->width;
  samples.height = frame_->height;
  samples.white = std::max((1 << format_->comp[0].depth) - 1, 255);
  samples.limited = limited_ ? 1 : 0;
  samples.chroma_shift_x = format_->log2_chroma_w;
  samples.chroma_shift_y = format_->log2_chroma_h;
  if (has_chroma) std::tie(samples.red_share, samples.blue_share) = luma_shares(*frame_);
  for (int plane = 0; plane < (samples.model == HAARNESS_GRAY ? 1 : 3); ++plane) {
    read_plane(plane, AV_CEIL_RSHIFT(frame_->width, plane > 0 ? samples.chroma_shift_x : 0),
               AV_CEIL_RSHIFT(frame_->height, plane > 0 ? samples.chroma_shift_y : 0));
    samples.planes[plane] = planes_[plane].data();
  }
}

void LumaReader::read_rgb_row(int y, uint8_t* gray) {
  const int width = frame_->width;
  if (format_->comp[0].depth == 8) {
    const int step = format_->comp[0].step;
    const std::array rows = {row_start(0, y), row_start(1, y), row_start(2, y)};
    for (int x = 0; x < width; ++x)
      gray[x] = gray_of(rows[0][x * step], rows[1][x * step], rows[2][x * step]);
    return;
  }
  const std::array rows = {unpack(0, y), unpack(1, y), unpack(2, y)};
  std::array<double, 3> scales{};
  for (int c = 0; c < 3; ++c) {
    scales[c] = 255.0 * weights[c] / (1 << weight_bits) / ((1 << format_->comp[c].depth) - 1);
  }
  for (int x = 0; x < width; ++x) {
    const double level = rows[0][x] * scales[0] + rows[1][x] * scales[1] + rows[2][x] * scales[2];
    gray[x] = static_cast<uint8_t>(std::lround(level));
  }
}

void LumaReader::read_row(int y, uint8_t* gray) {
  const int width = frame_->width;
  const AVComponentDescriptor& luma = format_->comp[0];
  if (has(*format_, AV_PIX_FMT_FLAG_PAL)) {
    std::transform(row_start(0, y), row_start(0, y) + width, gray,
                   [this](uint8_t index) { return palette_[index]; });
  } else if (has(*format_, AV_PIX_FMT_FLAG_RGB)) {
    read_rgb_row(y, gray);
  } else if (luma.depth == 8 && luma.step == 1) {
    levels_.convert(row_start(0, y), gray, width);
  } else if (fills_native_words(*format_, 0)) {
    levels_.convert(reinterpret_cast<const uint16_t*>(row_start(0, y)), gray, width);
  } else {
    levels_.convert(unpack(0, y), gray, width);
  }
  if (frame_->format == AV_PIX_FMT_MONOWHITE) {
    for (int x = 0; x < width; ++x) gray[x] = 255 - gray[x];
  }
}

}  // namespace haarness::ffmpeg
