// `reference` against OpenCV. The conformance suite ties every other backend to `reference`.
#include <gtest/gtest.h>
#include <opencv2/imgproc.hpp>

#include "check/random_image.hpp"
#include "graph/stats.hpp"
#include "oracle/opencv.hpp"
#include "support/backends.hpp"
#include "support/one_plan.hpp"

namespace haarness::test {
namespace {

template <class Check>
void for_random_images(const Check& check) {
  for (int seed = 0; seed < 150 && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Random random(seed);
    check(random_image(random, random_size(random)), random);
  }
}

template <class AddOps>
OnePlan run(const Array& image, const AddOps& add_ops) {
  OnePlan plan(open_backend("reference"), image.shape(), add_ops);
  plan.run(image);
  return plan;
}

// OpenCV has no 64-bit integers, but its f64 sums are exact at these sizes.
cv::Mat as_doubles(const Array& array) {
  cv::Mat doubles(array.shape().height, array.shape().width, CV_64F);
  for (int y = 0; y < doubles.rows; ++y) {
    if (array.shape().type == HAARNESS_I32) {
      std::copy_n(array.plane<int32_t>()[y], doubles.cols, doubles.ptr<double>(y));
    } else {
      std::copy_n(array.plane<int64_t>()[y], doubles.cols, doubles.ptr<double>(y));
    }
  }
  return doubles;
}

void expect_opencv_tables(const Array& image, haarness_type sum_type) {
  const OnePlan plan = run(
      image, [](Graph& graph, ValueId input) { add_integral(graph, input, {true, true, true}); });
  EXPECT_EQ(plan.output().shape().type, sum_type);
  cv::Mat tables[HAARNESS_TABLE_COUNT];
  cv::integral(as_mat(image), tables[0], tables[1], tables[2], CV_64F, CV_64F);
  for (int table = 0; table < HAARNESS_TABLE_COUNT; ++table) {
    EXPECT_EQ(cv::norm(as_doubles(plan.output(table)), tables[table], cv::NORM_INF), 0) << table;
  }
}

TEST(Oracle, IntegralEqualsOpenCv) {
  for_random_images([](const Array& image, Random&) { expect_opencv_tables(image, HAARNESS_I32); });
}

TEST(Oracle, SlowIntegralWidensBeforeItOverflows) {
  for (const auto& [side, type] : {std::pair{2901, HAARNESS_I32}, {2902, HAARNESS_I64}}) {
    const Array image({HAARNESS_U8, side, side});
    as_mat(image) = 255;
    expect_opencv_tables(image, type);
  }
}

TEST(Oracle, HistogramEqualsOpenCv) {
  for_random_images([](const Array& image, Random&) {
    cv::Mat expected;
    cv::calcHist(std::vector{as_mat(image)}, {0}, {}, expected, {256}, {0, 256});
    expected.reshape(1, 1).convertTo(expected, CV_64F);
    EXPECT_EQ(
        cv::norm(
            as_doubles(run(image, [](Graph& graph, ValueId input) { add_histogram(graph, input); })
                           .output()),
            expected, cv::NORM_INF),
        0);
  });
}

TEST(Oracle, EqualizeEqualsOpenCv) {
  for_random_images([](const Array& image, Random&) {
    cv::Mat expected;
    cv::equalizeHist(as_mat(image), expected);
    EXPECT_EQ(cv::norm(as_mat(run(image, add_equalize).output()), expected, cv::NORM_INF), 0);
  });
}

TEST(Oracle, ClaheEqualsOpenCv) {
  for_random_images([](const Array& image, Random& random) {
    const double clip_limit = random.pick({0.0, 0.01, 2.0, 40.0, random.real(1, 10)});
    const Size grid =
        random.one_in(3) ? Size{8, 8} : Size{random.integer(1, 20), random.integer(1, 20)};
    const OnePlan plan =
        run(image, [&](Graph& graph, ValueId input) { add_clahe(graph, input, clip_limit, grid); });
    cv::Mat expected;
    cv::createCLAHE(clip_limit, {grid.width, grid.height})->apply(as_mat(image), expected);
    EXPECT_EQ(cv::norm(as_mat(plan.output()), expected, cv::NORM_INF), 0);
  });
}

TEST(Oracle, StatsEqualOpenCv) {
  for_random_images([](const Array& image, Random&) {
    const Stats stats = read_stats(
        run(image, [](Graph& graph, ValueId input) { add_stats(graph, input); }).output(),
        image.shape());
    const cv::Mat pixels = as_mat(image);
    EXPECT_EQ(stats.sum.value(), cv::sum(pixels)[0]);
    EXPECT_EQ(stats.sum_squares.value(), cv::norm(pixels, cv::NORM_L2SQR));

    double min = 0;
    double max = 0;
    cv::Point min_at;
    cv::Point max_at;
    cv::minMaxLoc(pixels, &min, &max, &min_at, &max_at);
    EXPECT_EQ(stats.min, min);
    EXPECT_EQ(stats.max, max);
    EXPECT_EQ(cv::Point(stats.min_at[0], stats.min_at[1]), min_at);
    EXPECT_EQ(cv::Point(stats.max_at[0], stats.max_at[1]), max_at);

    // OpenCV subtracts the squared mean in f64, so it is accurate only near a mean of 0.
    cv::Mat centred;
    pixels.convertTo(centred, CV_64F, 1, -std::round(stats.mean));
    cv::Scalar mean;
    cv::Scalar stddev;
    cv::meanStdDev(centred, mean, stddev);
    EXPECT_NEAR(stats.mean, cv::mean(pixels)[0], 1e-9);
    EXPECT_NEAR(stats.stddev, stddev[0], 1e-9);
  });
}

TEST(Oracle, ResizeEqualsOpenCv) {
  for_random_images([](const Array& image, Random& random) {
    const Size half{(image.shape().width + 1) / 2, (image.shape().height + 1) / 2};
    const Size size = random.one_in(4) ? half : random_size(random);
    const OnePlan plan =
        run(image, [&](Graph& graph, ValueId input) { add_resize(graph, input, size); });
    cv::Mat expected;
    cv::resize(as_mat(image), expected, {size.width, size.height}, 0, 0, cv::INTER_LINEAR_EXACT);
    EXPECT_EQ(cv::norm(as_mat(plan.output()), expected, cv::NORM_INF), 0);
  });
}

}  // namespace
}  // namespace haarness::test
