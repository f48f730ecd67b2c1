// The detector's integral tables have 16-bit entries that wrap, so a vector holds twice as many
// windows as with 32. A box sum is exact whenever its true value fits, which it does up to this
// area.
#pragma once

#include <haarness/ops.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "corners.hpp"

namespace haarness::cpu {

inline constexpr int max_box_pixels = 65535 / 255;

// It keeps offsets into a band's tables within 32 bits.
inline constexpr int max_detect_width = 1 << 18;

// Where a table entry lies, in entries from a window's origin. The same entry of the next window
// in a vector always follows it directly.
struct Layout {
  int column_stride = 1;
  // With a step of 2, odd columns lie apart from even ones, this far on.
  int odd_columns = 0;
  int row_stride = 0;
  int tilted_table = 0;

  int column(int x) const {
    return odd_columns == 0 ? x * column_stride : (x >> 1) + (x & 1) * odd_columns;
  }
  int row(int y, bool tilted) const { return y * row_stride + (tilted ? tilted_table : 0); }
  int at(int x, int y, bool tilted) const { return row(y, tilted) + column(x); }

  // In the order of corners_of.
  std::array<int, 4> corners(const haarness_rect& rect, bool tilted) const {
    const std::array<Corner, 4> c = corners_of(rect, tilted);
    return {at(c[0].x, c[0].y, tilted), at(c[1].x, c[1].y, tilted), at(c[2].x, c[2].y, tilted),
            at(c[3].x, c[3].y, tilted)};
  }
};

// Cuts a rectangle into boxes of at most max_box_pixels.
template <class Visit>
[[gnu::always_inline]] inline void for_each_box(const haarness_rect& rect, bool tilted,
                                                const Visit& visit) {
  const int most = tilted ? max_box_pixels / 2 : max_box_pixels;
  if (rect.width * rect.height <= most) return visit(rect);
  const int box_width = std::min(rect.width, most);
  const int box_height = most / box_width;
  for (int down = 0; down < rect.height; down += box_height) {
    for (int across = 0; across < rect.width; across += box_width) {
      visit(haarness_rect{rect.x + across - (tilted ? down : 0),
                          rect.y + down + (tilted ? across : 0),
                          std::min(box_width, rect.width - across),
                          std::min(box_height, rect.height - down), rect.weight});
    }
  }
}

}  // namespace haarness::cpu
