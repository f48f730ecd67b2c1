#include "graph/stats.hpp"

#include <haarness/ops.h>

#include <cmath>

namespace haarness {

Stats read_stats(const Array& output, const Shape& image) {
  const int64_t* values = output.plane<const int64_t>()[0];
  const auto position = [&](int64_t index) {
    return std::array{static_cast<int>(index % image.width), static_cast<int>(index / image.width)};
  };
  const int64_t sum = values[HAARNESS_STAT_SUM];
  const int64_t sum_squares = values[HAARNESS_STAT_SUM_SQUARES];
  const int64_t count = values[HAARNESS_STAT_ELEMENTS];
  // The difference is taken in integers, since in f64 it would cancel on a nearly flat image.
  const __int128_t spread = __int128_t{sum_squares} * count - __int128_t{sum} * sum;
  return {.sum = sum,
          .sum_squares = sum_squares,
          .min = static_cast<int>(values[HAARNESS_STAT_MIN]),
          .max = static_cast<int>(values[HAARNESS_STAT_MAX]),
          .min_at = position(values[HAARNESS_STAT_MIN_AT]),
          .max_at = position(values[HAARNESS_STAT_MAX_AT]),
          .mean = static_cast<double>(sum) / static_cast<double>(count),
          .stddev = std::sqrt(static_cast<double>(spread)) / static_cast<double>(count)};
}

}  // namespace haarness
