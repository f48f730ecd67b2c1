#include "graph/stats.hpp"

#include <fmt/format.h>

#include <cmath>

namespace haarness {
namespace {

bool has(Want want, Want part) { return (want | part) == want; }

Total total(int64_t sum) { return Total::of_integers(sum); }
Total total(double sum) { return Total::of_floats(sum); }

// From a field and the next one, which holds an integer's high half.
Total wide_total(const int64_t* halves) {
  return Total::of_integers(Int128{halves[1]} * (Int128{1} << 64) +
                            static_cast<uint64_t>(halves[0]));
}
Total wide_total(const double* field) { return total(*field); }

// Converting 128 bits is a library call, which most sums can do without.
double nearest(Int128 number) {
  const auto narrow = static_cast<int64_t>(number);
  return narrow == number ? static_cast<double>(narrow) : static_cast<double>(number);
}

double mean_of(const Stats& stats) {
  if (stats.count == 0) return Stats::none;
  return (stats.sum.is_exact() ? nearest(stats.sum.exact()) : stats.sum.value()) / stats.count;
}

template <class Field>
Stats read_fields(const Field* fields, int width, Want want) {
  Stats stats{.sum = total(fields[HAARNESS_STAT_SUM]),
              .sum_squares = wide_total(fields + HAARNESS_STAT_SUM_SQUARES),
              .dot = wide_total(fields + HAARNESS_STAT_DOT),
              .difference = total(fields[HAARNESS_STAT_DIFFERENCE]),
              .count = static_cast<int64_t>(fields[HAARNESS_STAT_ELEMENTS]),
              .in_range = static_cast<int64_t>(fields[HAARNESS_STAT_IN_RANGE])};
  if (has(want, Want::extremes) && fields[HAARNESS_STAT_MIN_AT] >= 0) {
    const auto position = [&](int field) {
      const auto index = static_cast<int>(fields[field]);
      return Point{index % width, index / width};
    };
    stats.min = static_cast<double>(fields[HAARNESS_STAT_MIN]);
    stats.max = static_cast<double>(fields[HAARNESS_STAT_MAX]);
    stats.min_at = position(HAARNESS_STAT_MIN_AT);
    stats.max_at = position(HAARNESS_STAT_MAX_AT);
  }
  if (has(want, Want::deviation)) {
    derive_moments(stats);
  } else if (has(want, Want::mean)) {
    stats.mean = mean_of(stats);
  }
  return stats;
}

}  // namespace

std::string Total::to_string() const {
  return is_exact_ ? fmt::format("{}", integer_) : fmt::format("{}", real_);
}

Stats read_stats(const Array& output, const Shape& image, Want want, int cell) {
  return image.type == HAARNESS_F32
             ? read_fields(output.plane<const double>()[cell], image.width, want)
             : read_fields(output.plane<const int64_t>()[cell], image.width, want);
}

std::vector<Stats> read_cells(const Array& output, const Shape& image, Want want) {
  std::vector<Stats> cells;
  cells.reserve(output.shape().height);
  for (int cell = 0; cell < output.shape().height; ++cell) {
    cells.push_back(read_stats(output, image, want, cell));
  }
  return cells;
}

Stats empty_stats(haarness_type type) {
  const Total zero = type == HAARNESS_F32 ? total(0.0) : Total();
  return {zero, zero, zero, zero};
}

Total read_total(const Array& sums, int index) {
  return sums.shape().type == HAARNESS_F64 ? total(sums.plane<const double>()[0][index])
                                           : total(sums.plane<const int64_t>()[0][index]);
}

void derive_moments(Stats& stats) {
  if (stats.count == 0) return;
  const auto count = static_cast<double>(stats.count);
  // count^2 times the variance. Each product of integers is below 2^124, and the difference is
  // exact; in f64 it would cancel on a nearly flat image.
  double spread = 0;
  if (stats.sum.is_exact()) {
    spread =
        nearest(stats.sum_squares.exact() * stats.count - stats.sum.exact() * stats.sum.exact());
  } else {
    spread = stats.sum_squares.value() * count - stats.sum.value() * stats.sum.value();
    if (spread < 0) spread = 0;
  }
  stats.mean = mean_of(stats);
  stats.variance = spread / count / count;
  stats.stddev = std::sqrt(spread) / count;
}

}  // namespace haarness
