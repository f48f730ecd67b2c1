#include <cmath>
#include <numeric>

#include "api/engines.hpp"

namespace haarness::test {
namespace {

TEST_P(Api, SlowIntegralOfALargeWhiteImageDoesNotWrap) {
  const std::vector<uint8_t> white(4105 * 4105, 255);
  const View image(white.data(), 4105, 4105);
  EXPECT_EQ(table_shape(image.shape, Table::sum), (Shape{HAARNESS_I64, 4106, 4106}));
  std::vector<int64_t> sums(4106 * 4106);
  on_each_device([&](const Engine& engine) {
    sums.back() = 0;
    engine.integral(image, {.sum = {sums.data(), 4106, 4106}});
    EXPECT_EQ(sums.back(), 4'297'011'375);
  });
}

TEST_P(Api, TablesOfBytesMayBeNarrowOrWide) {
  const std::vector<uint8_t> pixels = {1, 2, 3, 4};
  on_each_device([&](const Engine& engine) {
    Image<int32_t> narrow(3, 3);
    Image<int64_t> wide(3, 3);
    Image<int64_t> squares(3, 3);
    engine.integral({pixels.data(), 2, 2}, {narrow.view(), squares.view()});
    engine.integral({pixels.data(), 2, 2}, {wide.view()});
    EXPECT_EQ(narrow.pixels(), (std::vector<int32_t>{0, 0, 0, 0, 1, 3, 0, 4, 10}));
    EXPECT_EQ(wide.pixels(), (std::vector<int64_t>{0, 0, 0, 0, 1, 3, 0, 4, 10}));
    EXPECT_EQ(squares.at(2, 2), 30);
  });
}

struct Moments {
  template <class T>
  explicit Moments(const std::vector<T>& values)
      : sum(std::accumulate(values.begin(), values.end(), 0.0)), mean(sum / values.size()) {
    for (const T value : values) variance += (value - mean) * (value - mean) / values.size();
  }
  double sum;
  double mean;
  double variance = 0;
};

template <class T>
void expect_regions_right(const Engine& engine) {
  Image<T> image(23, 10);
  const std::vector<Region> cells = {{0, 0, 11, 5}, {11, 0, 12, 5}, {0, 5, 11, 5}, {11, 5, 12, 5}};
  for (const auto& found :
       {engine.regions(image.view(), Size{2, 2}), engine.regions(image.view(), cells)}) {
    ASSERT_EQ(found.size(), 4);
    for (int i = 0; i < 4; ++i) {
      const Moments expected(image.pixels(cells[i]));
      EXPECT_EQ(found[i].region.width, cells[i].width);
      EXPECT_EQ(found[i].sum.value(), expected.sum);
      EXPECT_EQ(found[i].mean, expected.mean);
      EXPECT_NEAR(found[i].variance / expected.variance, 1, 1e-13);
    }
  }
}

TEST_P(Api, RegionsHaveTheSumMeanAndVarianceOfTheirPixels) {
  on_each_device(expect_regions_right<uint8_t>);
  on_each_device(expect_regions_right<uint16_t>);
  on_each_device(expect_regions_right<float>);
}

struct Drawing {
  HaarKind kind;
  std::vector<std::vector<int>> weights;
};

// A feature of 6x12, from its weight at each pixel of the window at (left, top).
double respond(Image<uint16_t>& image, const Drawing& drawing, bool tilted, int left, int top) {
  double response = 0;
  for (int y = 0; y < 18; ++y) {
    for (int x = 0; x < 18; ++x) {
      // Along the feature's own axes, in half pixels. A tilted one's top pixel is (11, 0).
      const int u = tilted ? y + x - 11 : 2 * x;
      const int v = tilted ? y - x + 11 : 2 * y;
      if (u < 0 || v < 0 || u >= 12 || v >= 24) continue;
      const std::vector<int>& row = drawing.weights[v * drawing.weights.size() / 24];
      response += row[u * row.size() / 12] * image.at(left + x, top + y);
    }
  }
  return response;
}

TEST_P(Api, StandardFeaturesWeighThePixelsAsDrawn) {
  const Drawing drawings[] = {
      {HaarKind::two_x, {{-1, 1}}},
      {HaarKind::two_y, {{-1}, {1}}},
      {HaarKind::three_x, {{-1, 2, -1}}},
      {HaarKind::three_y, {{-1}, {2}, {-1}}},
      {HaarKind::four, {{1, -1}, {-1, 1}}},
      {HaarKind::center_surround, {{-1, -1, -1}, {-1, 8, -1}, {-1, -1, -1}}}};
  Image<uint16_t> image(30, 25);
  on_each_device([&](const Engine& engine) {
    for (const Drawing& drawing : drawings) {
      for (const bool tilted : {false, true}) {
        HaarFeature feature = HaarFeature::standard(drawing.kind, {6, 12}, tilted);
        feature.step = 2;
        const Shape shape = feature.response_shape(image.view().shape);
        Image<double> map(shape.width, shape.height);
        engine.haar_features(image.view(), feature, map.view());
        EXPECT_EQ(map.at(6, 3), respond(image, drawing, tilted, 12, 6))
            << static_cast<int>(drawing.kind) << tilted;
      }
    }
  });
}

TEST_P(Api, NormalizedResponseIsDividedByTheDeviation) {
  Image<uint8_t> image(20, 20);
  for (int i = 0; i < 16; ++i) image.at(i % 4, i / 4) = 9;
  HaarFeature plain{{4, 4}, {{1, 0, 2, 3, 0.5F}}};
  plain.origins = {{7, 9}, {0, 0}};
  HaarFeature normalized = plain;
  normalized.normalize = true;
  const double response = Moments(image.pixels({8, 9, 2, 3})).sum / 2;
  on_each_device([&](const Engine& engine) {
    std::vector<double> raw(2);
    std::vector<double> scaled(2);
    engine.haar_features(image.view(), std::array{plain, normalized},
                         std::array<MutableView, 2>{raw, scaled});
    EXPECT_EQ(raw, (std::vector<double>{response, 27}));
    EXPECT_NEAR(scaled[0], response / std::sqrt(Moments(image.pixels({7, 9, 4, 4})).variance),
                1e-12);
    EXPECT_EQ(scaled[1], 0) << "the window is flat";
  });
}

TEST_P(Api, NormalizingDoesNotCancelOnBrightFlatWindows) {
  std::vector<uint16_t> bright(size_t{255} * 255, 65533);
  bright[300] = 65532;
  Image<float> noise(300, 200);
  for (int i = 0; i < 40 * 40; ++i) noise.at(250 + i % 40, 150 + i / 40) = 0.3F;
  HaarFeature corner{{255, 255}, {{0, 0, 1, 1, 1}}};
  HaarFeature half{{8, 8}, {{0, 0, 4, 8, 1}}};
  corner.normalize = half.normalize = true;
  half.origins = {{250, 150}, {263, 171}, {282, 182}};
  on_each_device([&](const Engine& engine) {
    std::vector<double> one(1);
    engine.haar_features({bright.data(), 255, 255}, corner, one);
    EXPECT_DOUBLE_EQ(one[0], 65533 * 65025.0 / std::sqrt(65024.0));
    std::vector<double> three(3, 1);
    engine.haar_features(noise.view(), half, three);
    EXPECT_THAT(three, testing::Each(0));
  });
}

}  // namespace
}  // namespace haarness::test
