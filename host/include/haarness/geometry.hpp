#pragma once

#include <haarness/ops.h>
#include <haarness/plugin.h>

#include <array>

namespace haarness {

using Shape = haarness_shape;
using Buffer = haarness_buffer;
using Region = haarness_region;
using Point = std::array<int32_t, 2>;  // x, y

struct Size {
  int width = 0;
  int height = 0;
  bool operator==(const Size&) const = default;
};

}  // namespace haarness

inline bool operator==(const haarness_shape& a, const haarness_shape& b) {
  return a.type == b.type && a.width == b.width && a.height == b.height;
}
