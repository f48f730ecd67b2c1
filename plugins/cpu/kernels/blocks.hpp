#pragma once

#include <haarness/ops.h>
#include <haarness/sdk/arrays.hpp>

#include <algorithm>

#include "schedule.hpp"

namespace haarness::cpu {

using Image = sdk::Plane<const uint8_t>;

inline haarness_region whole_rows(Rows rows, int width) {
  return {0, rows.begin, width, rows.end - rows.begin};
}

// The part of a region in these rows. Its height may be 0 or less.
inline haarness_region clipped(const haarness_region& region, Rows rows) {
  const int top = std::max(region.y, rows.begin);
  return {region.x, top, region.width, std::min(region.y + region.height, rows.end) - top};
}

// An absent plane counts as gapless.
template <class T>
bool is_gapless(const sdk::Plane<T>& plane) {
  return plane.stride_bytes == plane.width * sizeof(T);
}

// Cuts a region into blocks of at most `most` elements, in row order. With `joined`, the region is
// whole rows of gapless planes, and is taken as one long row: x then runs past the planes' width.
template <class Visit>
void for_each_block(haarness_region region, bool joined, int most, const Visit& visit) {
  if (joined) region = {0, region.y, region.width * region.height, 1};
  const int width = std::min(region.width, most);
  const int height = region.height == 1 ? 1 : most / width;
  for (int rows = region.height, y = region.y; rows > 0; rows -= height) {
    for (int columns = region.width, x = region.x; columns > 0; columns -= width) {
      visit(haarness_region{x, y, std::min(width, columns), std::min(height, rows)});
      x += std::min(width, columns);
    }
    y += std::min(height, rows);
  }
}

}  // namespace haarness::cpu
