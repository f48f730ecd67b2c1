#pragma once

#include <haarness/ops.h>

#include <cmath>

#include "core/array.hpp"
#include "core/error.hpp"

namespace haarness {

// Whether it has pixels, and all its corners lie in 0..width by 0..height.
inline bool lies_inside(const haarness_rect& rect, bool tilted, Size area) {
  const int64_t width = rect.width;
  const int64_t height = rect.height;
  const int64_t left = rect.x - (tilted ? height : 0);
  const int64_t bottom = rect.y + height + (tilted ? width : 0);
  return width > 0 && height > 0 && left >= 0 && rect.y >= 0 && rect.x + width <= area.width &&
         bottom <= area.height;
}

// Throws a usage error unless it can be one of a feature's rectangles.
inline void check_rect(const haarness_rect& rect, bool tilted, Size window) {
  if (!std::isfinite(rect.weight))
    refuse("a weight is {}; it must be a finite number", rect.weight);
  if (!lies_inside(rect, tilted, window)) {
    refuse("the {}rectangle {} {} {} {} does not lie inside the {}x{} window",
           tilted ? "tilted " : "", rect.x, rect.y, rect.width, rect.height, window.width,
           window.height);
  }
}

}  // namespace haarness
