#pragma once

#include <haarness/sdk/arrays.hpp>

#include <algorithm>

#include "schedule.hpp"

namespace haarness::cpu {

// For an op that ignores where rows end: calls body(elements, count, index) for runs of at most
// `longest` elements that cover the rows in order. `index` is y * width + x of a run's first.
template <class T, class Body>
void for_each_run(const sdk::Plane<T>& plane, Rows rows, int longest, const Body& body) {
  const bool gapless = plane.stride_bytes == plane.width * sizeof(T);
  const int rows_at_once = gapless ? rows.end - rows.begin : 1;
  const int length = rows_at_once * plane.width;
  for (int y = rows.begin; y < rows.end; y += rows_at_once) {
    for (int x = 0; x < length;) {
      const int count = std::min(longest, length - x);
      body(plane[y] + x, count, y * plane.width + x);
      x += count;
    }
  }
}

}  // namespace haarness::cpu
