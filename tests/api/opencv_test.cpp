// What the host derives, beside OpenCV's answers.
#include <gtest/gtest.h>
#include <haarness/haarness.hpp>
#include <opencv2/imgproc.hpp>

namespace haarness {
namespace {

Histogram histogram_of(const Engine& engine, const cv::Mat& image) {
  return engine.histograms({image.ptr<uint8_t>(), image.cols, image.rows, image.step})[0];
}

TEST(HostOracle, OtsuEqualsOpenCvEvenBetweenEquallyGoodSplits) {
  const Engine engine("reference");
  cv::RNG random(1);
  for (int trial = 0; trial < 3000; ++trial) {
    // Few levels, far apart, leave runs of empty bins.
    cv::Mat image(random.uniform(1, 20), random.uniform(1, 20), CV_8U);
    const int levels = trial % 2 == 0 ? 256 : random.uniform(1, 6);
    random.fill(image, cv::RNG::UNIFORM, 0, levels);
    if (levels < 256) image = image * random.uniform(1, 60) + random.uniform(0, 30);
    cv::Mat binary;
    ASSERT_EQ(histogram_of(engine, image).otsu(),
              cv::threshold(image, binary, 0, 255, cv::THRESH_OTSU))
        << "trial " << trial;
  }
}

TEST(HostOracle, DistancesAgreeWithCompareHist) {
  cv::Mat pixels(64, 64, CV_8U);
  cv::RNG(1).fill(pixels, cv::RNG::NORMAL, 100, 30);
  const Engine engine("reference");
  const Histogram a = histogram_of(engine, pixels);
  const Histogram b = histogram_of(engine, pixels + 9);
  cv::Mat p;
  cv::Mat q;
  cv::Mat(a.counts).convertTo(p, CV_32F, 1.0 / 4096);
  cv::Mat(b.counts).convertTo(q, CV_32F, 1.0 / 4096);
  const auto distance = [&](Metric metric) { return a.distance(b, metric).value_or(-1); };
  EXPECT_NEAR(distance(Metric::hellinger), cv::compareHist(p, q, cv::HISTCMP_HELLINGER), 1e-9);
  EXPECT_NEAR(distance(Metric::chi_square), cv::compareHist(p, q, cv::HISTCMP_CHISQR_ALT) / 4,
              1e-9);
  EXPECT_NEAR(distance(Metric::total_variation), 1 - cv::compareHist(p, q, cv::HISTCMP_INTERSECT),
              1e-9);
  EXPECT_NEAR(distance(Metric::earth_movers), 9, 1e-9);
}

}  // namespace
}  // namespace haarness
