// The reductions.
#include <algorithm>
#include <cmath>

#include "ops.hpp"

namespace haarness::reference {
namespace {

template <class T>
class Cell {
 public:
  using Sum = sdk::Sum<T>;

  explicit Cell(const haarness_stats_params& params) : params_(params) {}

  void add(Sum v, Sum other, int position) {
    ++elements_;
    sum_ += v;
    squares_ += v * v;
    dot_ += v * other;
    difference_ += std::abs(v - other);
    if (params_.low <= v && v <= params_.high) ++in_range_;
    if (std::isnan(v)) return;
    if (min_.at < 0 || v < min_.value) min_ = {v + 0, position};
    if (max_.at < 0 || v > max_.value) max_ = {v + 0, position};
  }

  void write(Sum* fields) const {
    std::fill_n(fields, HAARNESS_STAT_COUNT, 0);
    const auto put = [&](uint32_t flag, int field, auto value) {
      if ((params_.wanted & flag) == 0) return;
      fields[field] = static_cast<Sum>(value);
      if constexpr (sizeof value == 16) fields[field + 1] = static_cast<Sum>(value >> 64);
    };
    fields[HAARNESS_STAT_ELEMENTS] = elements_;
    put(HAARNESS_WANT_SUM, HAARNESS_STAT_SUM, sum_);
    put(HAARNESS_WANT_SQUARES, HAARNESS_STAT_SUM_SQUARES, squares_);
    put(HAARNESS_WANT_EXTREMES, HAARNESS_STAT_MIN, min_.value);
    put(HAARNESS_WANT_EXTREMES, HAARNESS_STAT_MAX, max_.value);
    put(HAARNESS_WANT_EXTREMES, HAARNESS_STAT_MIN_AT, min_.at);
    put(HAARNESS_WANT_EXTREMES, HAARNESS_STAT_MAX_AT, max_.at);
    put(HAARNESS_WANT_IN_RANGE, HAARNESS_STAT_IN_RANGE, in_range_);
    put(HAARNESS_WANT_DOT, HAARNESS_STAT_DOT, dot_);
    put(HAARNESS_WANT_DIFFERENCE, HAARNESS_STAT_DIFFERENCE, difference_);
  }

 private:
  struct Extreme {
    Sum value = 0;
    int at = -1;
  };

  const haarness_stats_params& params_;
  int elements_ = 0, in_range_ = 0;
  Sum sum_ = 0, difference_ = 0;
  std::conditional_t<std::is_integral_v<T>, __int128_t, double> squares_ = 0, dot_ = 0;
  Extreme min_, max_;
};

}  // namespace

void run_stats(const Node& node, HostValues& values) {
  const auto& params = node.params<haarness_stats_params>();
  const Image mask = values.plane<const uint8_t>(node.input(1));
  sdk::with_type<uint8_t, uint16_t, int32_t, float>(node.input_shape().type, [&]<class T>(T) {
    const auto image = values.plane<const T>(node.input(0));
    const auto other = values.plane<const T>(node.input(2));
    const auto left = [&](int column) {
      return sdk::cell_start(column, params.columns, image.width);
    };
    const auto top = [&](int row) { return sdk::cell_start(row, params.rows, image.height); };
    for (int index = 0; index < params.columns * params.rows; ++index) {
      const int row = index / params.columns;
      const int column = index % params.columns;
      Cell<T> cell(params);
      for (int y = top(row), bottom = top(row + 1); y < bottom; ++y) {
        for (int x = left(column), right = left(column + 1); x < right; ++x) {
          if (mask && mask[y][x] == 0) continue;
          cell.add(image[y][x], other ? other[y][x] : 0, y * image.width + x);
        }
      }
      cell.write(values.plane<sdk::Sum<T>>(node.output())[index]);
    }
  });
}

void run_projections(const Node& node, HostValues& values) {
  sdk::with_type<uint8_t, uint16_t, int32_t, float>(node.input_shape().type, [&]<class T>(T) {
    const auto image = values.plane<const T>(node.input());
    for (const bool by_column : {false, true}) {
      const auto sums = values.plane<sdk::Sum<T>>(node.output(by_column ? 1 : 0));
      if (!sums) continue;
      std::fill_n(sums[0], sums.width, 0);
      for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) sums[0][by_column ? x : y] += image[y][x];
      }
    }
  });
}

}  // namespace haarness::reference
