#pragma once

#include <array>
#include <cstdint>

#include "core/array.hpp"

namespace haarness {

struct Stats {
  int64_t sum, sum_squares;
  int min, max;
  std::array<int, 2> min_at, max_at;  // x, y
  double mean, stddev;                // of the population
};

// Completes the output of the `stats` op, which read an image of the shape `image`.
Stats read_stats(const Array& output, const Shape& image);

}  // namespace haarness
