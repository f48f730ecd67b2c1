// Where bilinear resizing samples its source, exactly as OpenCV's INTER_LINEAR_EXACT does.
#pragma once

#include <cmath>
#include <cstdint>

namespace haarness::sdk {

// An output sample is source[index] * (256 - weight) + source[index + 1] * weight. The weight is
// 0 to 256, and 0 where `index` is the last sample. The two axes' blends are rounded once,
// together.
struct Tap {
  int32_t index;
  int32_t weight;
};

inline Tap resize_tap(int output_index, int source_size, int output_size) {
  const double ratio = 1.0 / (static_cast<double>(output_size) / source_size);
  const double position = ratio * (output_index + 0.5) - 0.5;
  if (position < 0) return {0, 0};
  const auto index = static_cast<int32_t>(position);
  if (index >= source_size - 1) return {source_size - 1, 0};
  return {index, static_cast<int32_t>(std::lrint((position - index) * 256))};
}

}  // namespace haarness::sdk
