// Where a pixel lies among CLAHE's tiles, along one axis, exactly as OpenCV places it.
#pragma once

#include <algorithm>
#include <cstdint>

namespace haarness::sdk {

// The pixel that stands in for `position`, which may lie past the end.
inline int mirrored(int position, int size) {
  if (position < size) return position;
  const int64_t period = std::max<int64_t>(2 * (int64_t{size} - 1), 1);
  return static_cast<int>(std::min(position % period, period - position % period));
}

struct TilePlace {
  int before;   // the last tile whose centre the pixel has reached, or -1
  float share;  // of the tile after that one
};

inline TilePlace tile_place(int position, int tile_size) {
  const float place = static_cast<float>(position) * (1.F / static_cast<float>(tile_size)) - 0.5F;
  const int before = place < 0 ? -1 : static_cast<int>(place);
  return {before, place - static_cast<float>(before)};
}

}  // namespace haarness::sdk
