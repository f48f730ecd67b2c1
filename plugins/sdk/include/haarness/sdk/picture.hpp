// Turning a stored picture into the one that a player shows: upright, and with square pixels.
#pragma once

#include <haarness/plugin.h>
#include <haarness/sdk/arrays.hpp>
#include <haarness/sdk/resize_taps.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace haarness::sdk {

// Why a picture cannot have this size, or nothing if it can.
inline std::optional<std::string> size_objection(int64_t width, int64_t height) {
  if (std::min(width, height) >= 1 && std::max(width, height) <= HAARNESS_MAX_SIDE &&
      width * height <= HAARNESS_MAX_PIXELS) {
    return std::nullopt;
  }
  return "an image of " + std::to_string(width) + "x" + std::to_string(height) +
         " is outside the limits of 1 to " + std::to_string(HAARNESS_MAX_SIDE) + " a side and " +
         std::to_string(HAARNESS_MAX_PIXELS) + " pixels";
}

// How to show a stored picture: swap its axes first, and then mirror the result.
struct Orientation {
  bool transpose = false;
  bool flip_x = false;
  bool flip_y = false;
  bool operator==(const Orientation&) const = default;
};

struct Geometry {
  int width = 0;  // as stored
  int height = 0;
  double pixel_aspect = 1;  // a pixel's width over its height; 0 if unknown
  Orientation orientation = {};

  // Pixels are made square by changing the stored width.
  int square_width() const {
    if (pixel_aspect <= 0) return width;
    return static_cast<int>(std::clamp(std::round(width * pixel_aspect), 1.0, 1e9));
  }
  haarness_shape shown() const {
    if (orientation.transpose) return {HAARNESS_U8, height, square_width()};
    return {HAARNESS_U8, square_width(), height};
  }
  std::optional<std::string> objection() const {
    if (auto reason = size_objection(width, height)) return reason;
    return size_objection(square_width(), height);
  }
};

// Keeps the scratch memory from one picture to the next.
class Presenter {
 public:
  // Writes an image of geometry.shown(). `read_row(y, gray)` gives each stored row, top first.
  template <class ReadRow>
  void write(const Geometry& geometry, const haarness_buffer& luma, const ReadRow& read_row) {
    const int width = geometry.square_width();
    const bool stretched = width != geometry.width;
    const bool turned = geometry.orientation != Orientation{};
    if (stretched) prepare_stretch(geometry.width, width);
    if (turned) unturned_.resize(element_count(geometry.shown()));

    const Plane<uint8_t> shown(geometry.shown(), luma);
    for (int y = 0; y < geometry.height; ++y) {
      uint8_t* row = turned ? &unturned_[static_cast<size_t>(y) * width] : shown[y];
      read_row(y, stretched ? stored_row_.data() : row);
      if (stretched) stretch(row);
    }
    if (turned) turn(geometry.orientation, width, shown);
  }

 private:
  void prepare_stretch(int stored_width, int width) {
    // The last tap reads one sample more, with a weight of 0.
    stored_row_.resize(stored_width + 1);
    taps_.resize(width);
    for (int x = 0; x < width; ++x) taps_[x] = resize_tap(x, stored_width, width);
  }

  void stretch(uint8_t* __restrict row) const {
    for (const auto& [index, weight] : taps_) {
      const int blend = stored_row_[index] * (256 - weight) + stored_row_[index + 1] * weight;
      *row++ = static_cast<uint8_t>((blend + 128) >> 8);
    }
  }

  void turn(Orientation orientation, ptrdiff_t stride, Plane<uint8_t> shown) const {
    ptrdiff_t x_step = orientation.transpose ? stride : 1;
    ptrdiff_t y_step = orientation.transpose ? 1 : stride;
    const uint8_t* origin = unturned_.data();
    if (orientation.flip_x) origin += (shown.width - 1) * std::exchange(x_step, -x_step);
    if (orientation.flip_y) origin += (shown.height - 1) * std::exchange(y_step, -y_step);
    // In strips, so that the cache lines of a stored column are still there for the next one.
    constexpr int strip = 64;
    for (int left = 0; left < shown.width; left += strip) {
      const int right = std::min(left + strip, shown.width);
      for (int y = 0; y < shown.height; ++y) {
        uint8_t* row = shown[y];
        for (int x = left; x < right; ++x) row[x] = origin[x * x_step + y * y_step];
      }
    }
  }

  std::vector<uint8_t> stored_row_;
  std::vector<Tap> taps_;
  std::vector<uint8_t> unturned_;
};

}  // namespace haarness::sdk
