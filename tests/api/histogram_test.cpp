#include <cmath>

#include "api/engines.hpp"

namespace haarness::test {
namespace {

TEST_P(Api, SlowTopBinCountsPastWhatAFloatHolds) {
  const std::vector<uint8_t> white(4097 * 4097, 255);
  on_each_device([&](const Engine& engine) {
    const Histogram histogram = engine.histograms({white.data(), 4097, 4097})[0];
    EXPECT_EQ(histogram.counts[255], 16'785'409);
    EXPECT_EQ(histogram.total(), 16'785'409);
  });
}

template <class T>
void expect_counts_right(const Engine& engine, int bins, Range range) {
  Image<T> image(3 * 21, 13);
  Image<uint8_t> mask(21, 13, 2);
  for (uint8_t& element : mask.elements) element &= 3;
  const std::vector<Region> regions = {{0, 0, 21, 13}, {5, 2, 9, 7}};
  Image<int32_t> counts(bins, 6);
  const HistogramOptions options{
      .bins = bins, .range = range, .channels = 3, .regions = regions, .mask = mask.view()};
  engine.histogram(image.view(), counts.view(), options);
  const std::vector<Histogram> histograms = engine.histograms(image.view(), options);
  for (int row = 0; row < 6; ++row) {
    const auto [left, top, width, height] = regions[row / 3];
    std::vector<int32_t> expected(bins);
    for (int y = top; y < top + height; ++y) {
      for (int x = left; x < left + width; ++x) {
        const int64_t value = image.at(3 * x + row % 3, y);
        if (mask.at(x, y) == 0 || value < range.low || value >= range.high) continue;
        ++expected[(value - range.low) * bins / (range.high - range.low)];
      }
    }
    EXPECT_EQ(counts.pixels({0, row, bins, 1}), expected) << bins << " bins, row " << row;
    EXPECT_EQ(histograms[row].counts, expected);
  }
}

TEST_P(Api, HistogramsCountEachChannelOfEachRegionUnderTheMask) {
  on_each_device([](const Engine& engine) {
    expect_counts_right<uint8_t>(engine, 256, {0, 256});
    expect_counts_right<uint8_t>(engine, 7, {16, 236});
    expect_counts_right<uint8_t>(engine, 1000, {-50, 200});
    expect_counts_right<uint16_t>(engine, 65536, {0, 65536});
    expect_counts_right<int32_t>(engine, 2, {INT32_MIN, int64_t{1} << 31});
    expect_counts_right<int32_t>(engine, 999, {-1'000'000'007, 2'000'000'011});
  });
}

TEST(Histograms, GridGivesTheCellsInRowOrder) {
  const std::vector<uint8_t> pixels = {0, 255, 255, 0, 0, 255};
  const auto cells =
      Engine("reference").histograms({pixels.data(), 3, 2}, {.bins = 2, .grid = {2, 2}});
  std::vector<int32_t> counts;
  for (const Histogram& cell : cells)
    counts.insert(counts.end(), cell.counts.begin(), cell.counts.end());
  EXPECT_EQ(counts, (std::vector<int32_t>{1, 0, 0, 2, 1, 0, 1, 1}));
}

TEST(Histograms, PercentileIsTheStartOfTheBinWithThatRank) {
  // The bins start at -5, -2, 0 and 3.
  const Histogram histogram{{0, 500, 499, 1}, {-5, 5}};
  EXPECT_EQ(histogram.percentile(0), -2);
  EXPECT_EQ(histogram.percentile(50), -2);
  EXPECT_EQ(histogram.percentile(50.01), 0);
  EXPECT_EQ(histogram.percentile(99.9), 0);
  EXPECT_EQ(histogram.percentile(100), 3);
  EXPECT_REFUSED(histogram.percentile(101), "0 to 100");
}

TEST(Histograms, TooManyBinsInAllAreRefused) {
  Image<uint16_t> image(64, 64);
  EXPECT_REFUSED(Engine("reference").histograms(image.view(), {.bins = 65536, .grid = {17, 16}}),
                 "at most 16777216 bins");
}

TEST(Histograms, RegionsThatCoverTooMuchInAllAreRefused) {
  Image<uint8_t> image(256, 256);
  const std::vector<Region> regions(32'768, {0, 0, 256, 256});
  EXPECT_REFUSED(Engine("reference").histograms(image.view(), {.regions = regions}),
                 "fewer than 2^31 elements");
}

TEST(Histograms, MeasuresHaveTheirTextbookValues) {
  const Histogram a{{2, 1, 1, 0}, {0, 40}};
  const Histogram b{{0, 2, 2, 4}, {0, 40}};
  EXPECT_EQ(a.entropy(), 1.5);
  EXPECT_EQ((Histogram{{5, 4, 1, 9}, {0, 40}}.otsu()), 19);
  EXPECT_EQ(a.distance(b, Metric::total_variation), 0.5);
  EXPECT_EQ(a.distance(b, Metric::chi_square), 0.5);
  EXPECT_DOUBLE_EQ(a.distance(b, Metric::hellinger).value_or(0), std::sqrt(0.5));
  EXPECT_EQ(a.distance(b, Metric::earth_movers), 15);
  EXPECT_EQ(a.distance(a, Metric::hellinger), 0);
  EXPECT_REFUSED(a.distance({a.counts, {0, 41}}), "bins and ranges");
}

TEST(Histograms, EmptyOneHasNoMeasures) {
  const Histogram empty{{0, 0}, {0, 2}};
  EXPECT_EQ(empty.entropy(), 0);
  EXPECT_FALSE(empty.percentile(50) || empty.otsu() || empty.distance({{1, 1}, {0, 2}}));
}

}  // namespace
}  // namespace haarness::test
