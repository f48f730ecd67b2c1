#pragma once

#include <haarness/ops.h>

#include <array>

namespace haarness::cpu {

struct Corner {
  int x, y;
  bool operator==(const Corner&) const = default;
};

// The sum over `rect` is that of a table's entries at the first and last, less the other two.
constexpr std::array<Corner, 4> corners_of(const haarness_rect& rect, bool tilted) {
  const auto [x, y, width, height, weight] = rect;
  const int slant_x = tilted ? -height : 0;
  const int slant_y = tilted ? width : 0;
  return {{{x, y},
           {x + width, y + slant_y},
           {x + slant_x, y + height},
           {x + width + slant_x, y + height + slant_y}}};
}

}  // namespace haarness::cpu
