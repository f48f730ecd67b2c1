#include <algorithm>
#include <cmath>
#include <numeric>

#include "api/engines.hpp"

namespace haarness::test {
namespace {

TEST_P(Api, SlowSumOfAHundredMillionIntegersIsExact) {
  std::vector<int32_t> values(102'400'000);
  for (int32_t next = 0; int32_t& value : values) value = 2 * next++;
  on_each_device([&](const Engine& engine) {
    EXPECT_EQ(engine.sum(values).to_string(), "10485759897600000");
  });
}

TEST_P(Api, DotProductOfFloatsIsAddedInDoublePrecision) {
  std::vector<float> values(33'792);
  std::iota(values.begin(), values.end(), 0.F);
  on_each_device([&](const Engine& engine) {
    EXPECT_EQ(engine.dot(values, values).value(), 12'861'782'365'696.0);
  });
}

TEST_P(Api, SquaresAndProductsOfIntegersHave128Bits) {
  const std::vector<int32_t> lowest(1000, INT32_MIN);
  const std::vector<int32_t> highest(1000, INT32_MAX);
  on_each_device([&](const Engine& engine) {
    // 1000 * 2^62, and -1000 * 2^31 * (2^31 - 1).
    EXPECT_EQ(engine.stats(lowest).sum_squares.to_string(), "4611686018427387904000");
    EXPECT_EQ(engine.dot(lowest, highest).to_string(), "-4611686016279904256000");
    EXPECT_EQ(
        engine.stats(lowest, {.want = Want::difference, .other = highest}).difference.to_string(),
        "4294967295000");
  });
}

TEST(Stats, DeviationOfLargeIntegersDoesNotCancel) {
  std::vector<int32_t> values(1 << 16, INT32_MAX);
  std::fill_n(values.begin(), 1 << 15, INT32_MAX - 1);
  const Stats stats = Engine("reference").stats(values);
  EXPECT_EQ(stats.mean, INT32_MAX - 0.5);
  EXPECT_EQ(stats.stddev, 0.5);
  EXPECT_EQ(stats.variance, 0.25);
}

template <class T>
void expect_cells_right(const Engine& engine) {
  Image<T> image(37, 11);
  Image<T> other(37, 11, 2);
  Image<uint8_t> mask(37, 11, 3);
  for (uint8_t& element : mask.elements) element &= 0x42;
  const StatsOptions options{Want::mean | Want::extremes | Want::in_range | Want::difference,
                             mask.view(), other.view(), 20, 200};
  const std::vector<Stats> cells = engine.grid_stats(image.view(), {2, 2}, options);
  ASSERT_EQ(cells.size(), 4);

  // The cell at the bottom right.
  std::vector<double> values;
  std::vector<Point> places;
  double difference = 0;
  for (int y = 5; y < 11; ++y) {
    for (int x = 18; x < 37; ++x) {
      if (mask.at(x, y) == 0) continue;
      values.push_back(image.at(x, y));
      places.push_back({x, y});
      difference += std::abs(values.back() - other.at(x, y));
    }
  }
  const Stats& cell = cells[3];
  EXPECT_EQ(cell.count, std::ssize(values));
  EXPECT_EQ(cell.mean, std::reduce(values.begin(), values.end()) / values.size());
  EXPECT_EQ(cell.difference.value(), difference);
  EXPECT_EQ(cell.in_range,
            std::ranges::count_if(values, [](double v) { return 20 <= v && v <= 200; }));
  EXPECT_EQ(cell.min, std::ranges::min(values));
  EXPECT_EQ(cell.max_at, places[std::ranges::max_element(values) - values.begin()]);
  EXPECT_TRUE(std::isnan(cell.stddev)) << "it was not asked for";
}

TEST_P(Api, EachCellIsReducedUnderTheMask) {
  on_each_device(expect_cells_right<uint8_t>);
  on_each_device(expect_cells_right<uint16_t>);
  on_each_device(expect_cells_right<int32_t>);
  on_each_device(expect_cells_right<float>);
}

TEST_P(Api, ProjectionsSumRowsAndColumns) {
  const std::vector<int32_t> values = {1, 2, INT32_MAX, -4, 5, INT32_MAX};
  on_each_device([&](const Engine& engine) {
    std::vector<int64_t> rows(2);
    std::vector<int64_t> columns(3);
    engine.projections({values.data(), 3, 2}, rows, columns);
    EXPECT_EQ(rows, (std::vector<int64_t>{2147483650, 2147483648}));
    EXPECT_EQ(columns, (std::vector<int64_t>{-3, 7, 4294967294}));
  });
}

TEST_P(Api, NanSpoilsSumsButNotExtremesUnlessItIsMasked) {
  const std::vector<float> values = {NAN, 3, -2, NAN, -2};
  const std::vector<uint8_t> mask = {0, 1, 1, 0, 1};
  on_each_device([&](const Engine& engine) {
    const Stats stats = engine.stats(
        values, {Want::deviation | Want::extremes | Want::in_range, {}, {}, -INFINITY, INFINITY});
    EXPECT_TRUE(std::isnan(stats.sum.value()) && std::isnan(stats.mean) &&
                std::isnan(stats.stddev));
    EXPECT_EQ(stats.count, 5);
    EXPECT_EQ(stats.in_range, 3);
    EXPECT_EQ(stats.max, 3);
    EXPECT_EQ(stats.min_at, (Point{2, 0}));
    EXPECT_EQ(engine.stats(values, {.mask = mask}).sum.value(), -1);
    EXPECT_EQ(engine.stats(std::span(values).first(1)).min_at, (Point{-1, -1}));
  });
}

void expect_nothing_counted(const Stats& stats) {
  EXPECT_EQ(stats.count, 0);
  EXPECT_EQ(stats.sum.to_string(), "0");
  EXPECT_TRUE(std::isnan(stats.min) && std::isnan(stats.mean) && std::isnan(stats.stddev));
  EXPECT_EQ(stats.max_at, (Point{-1, -1}));
}

TEST_P(Api, EmptyArrayAndEmptyMaskCountNothing) {
  on_each_device([&](const Engine& engine) {
    expect_nothing_counted(engine.stats(std::vector<float>()));
    EXPECT_EQ(engine.histograms(std::vector<uint16_t>(), {.bins = 3})[0].counts,
              std::vector<int32_t>(3));
    EXPECT_EQ(engine.plans_made(), 0);
    expect_nothing_counted(
        engine.stats(std::vector<uint16_t>(9, 7), {.mask = std::vector<uint8_t>(9)}));
  });
}

TEST_P(Api, FloatSumsStayWithinTheBoundAndRepeat) {
  // Each value is a whole number below 2^54 times 2^-30, so integers give the true sums.
  constexpr int count = 100'003;
  std::mt19937 random(1);
  std::vector<float> values(count);
  Int128 sum = 0;
  Int128 sizes = 0;
  Int128 squares = 0;
  for (float& value : values) {
    const int64_t whole =
        (static_cast<int64_t>(random() >> 8) - (1 << 23)) * (int64_t{1} << random() % 31);
    value = std::ldexp(static_cast<float>(whole), -30);
    sum += whole;
    sizes += std::abs(whole);
    squares += Int128{whole} * whole;
  }
  const auto is_close = [](double found, Int128 truth, Int128 terms, int exponent) {
    const Int128 error = static_cast<Int128>(std::ldexp(found, exponent)) - truth;
    return std::abs(static_cast<double>(error)) <= count * 0x1p-53 * static_cast<double>(terms);
  };
  on_each_device([&](const Engine& engine) {
    const Stats stats = engine.stats(values);
    EXPECT_TRUE(is_close(stats.sum.value(), sum, sizes, 30)) << stats.sum.to_string();
    EXPECT_TRUE(is_close(stats.sum_squares.value(), squares, squares, 60));
    EXPECT_TRUE(is_close(engine.dot(values, values).value(), squares, squares, 60));
    // At other addresses too.
    for (int shift = 1; shift < 5; ++shift) {
      std::vector<float> moved(shift);
      moved.insert(moved.end(), values.begin(), values.end());
      const Stats again = engine.stats(std::span(moved).subspan(shift));
      EXPECT_EQ(again.sum.value(), stats.sum.value());
      EXPECT_EQ(again.sum_squares.value(), stats.sum_squares.value());
    }
  });
}

}  // namespace
}  // namespace haarness::test
