// The detector's integral tables have 16-bit entries that wrap, so a vector holds twice as many
// windows as with 32. A box sum is exact whenever its true value fits, which it does up to this
// area.
#pragma once

#include <cstdint>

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
};

}  // namespace haarness::cpu
