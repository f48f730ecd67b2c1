#include <fmt/format.h>
#include <gtest/gtest.h>
#include <opencv2/imgproc.hpp>
#include <pugixml.hpp>

#include "cascade/cascade_file.hpp"
#include "check/random_image.hpp"
#include "oracle/opencv.hpp"
#include "support/backends.hpp"
#include "support/media.hpp"
#include "support/one_plan.hpp"
#include "support/printers.hpp"

namespace haarness::test {
namespace {

namespace fs = std::filesystem;

// Sorted, with every count of neighbours 0.
std::vector<Detection> opencv_scores(cv::CascadeClassifier& classifier, const Array& image,
                                     const SearchOptions& options) {
  std::vector<cv::Rect> rects;
  std::vector<int> stages;
  std::vector<double> scores;
  classifier.detectMultiScale(as_mat(image), rects, stages, scores, options.scale_factor,
                              options.min_neighbors, 0,
                              {options.min_size.width, options.min_size.height},
                              {options.max_size.width, options.max_size.height}, true);
  return sorted_boxes(rects, {}, scores);
}

// One cascade, as this project and OpenCV each load it.
class Both {
 public:
  explicit Both(const fs::path& file) : ours_(load_cascade(file)), theirs_(file) {}

  Size window() const { return ours_->window(); }

  // Compares the raw hits, with their scores, and then the groups. Returns the number of hits.
  size_t expect_same(const Array& image, SearchOptions options) {
    SCOPED_TRACE(fmt::format("{}x{}, scale_factor {}, sizes {}x{} to {}x{}", image.shape().width,
                             image.shape().height, options.scale_factor, options.min_size.width,
                             options.min_size.height, options.max_size.width,
                             options.max_size.height));
    const std::vector<Detection> groups = opencv_boxes(theirs_, image, options);
    for (const std::vector<Detection>& ours : detect(image, options)) {
      EXPECT_EQ(without_scores(ours), groups);
    }
    options.min_neighbors = 0;
    return expect_same_scores(image, options);
  }

  size_t expect_same_scores(const Array& image, const SearchOptions& options) {
    const std::vector<Detection> expected = opencv_scores(theirs_, image, options);
    for (std::vector<Detection>& ours : detect(image, options)) {
      for (Detection& box : ours) box.neighbors = 0;
      std::ranges::sort(ours);
      EXPECT_EQ(ours, expected);
    }
    return expected.size();
  }

 private:
  std::vector<std::vector<Detection>> detect(const Array& image, const SearchOptions& options) {
    std::vector<std::vector<Detection>> results;
    for (const char* name : {"reference", "openmp"}) {
      if (!registry().has(name)) continue;
      results.push_back(Detector(open_backend(name), ours_, image.shape(), options)(image));
    }
    return results;
  }

  std::shared_ptr<const Cascade> ours_;
  cv::CascadeClassifier theirs_;
};

Array shrunk(const Array& image, Size size) {
  Array result({HAARNESS_U8, size.width, size.height});
  cv::resize(as_mat(image), as_mat(result), {size.width, size.height}, 0, 0, cv::INTER_AREA);
  return result;
}

TEST(Oracle, AllStockCascadesAreInstalled) { EXPECT_GE(stock_cascades().size(), 22); }

TEST(Oracle, SlowEveryCascadeGivesOpenCvsHitsAndBoxes) {
  SKIP_WITHOUT_MEDIA();
  Random random(1);
  const Array group = gray_frames("images/group_10.jpg")[0];
  const Array crowd = gray_frames("images/group_25.jpg")[0];
  const Array street = gray_frames("images/street.jpg")[0];
  const Array portrait = shrunk(gray_frames("images/portrait_rgba.png")[0], {313, 600});
  for (const fs::path& file : all_cascades()) {
    SCOPED_TRACE(file.stem());
    Both both(file);
    const auto [width, height] = both.window();
    both.expect_same(crop(portrait, 0, 0, {313, 301}), {.min_neighbors = 1});
    both.expect_same(group, {1.2, 2, {2 * width + 1, 2 * height}, {}});
    both.expect_same(street, {1.37, 1, {}, {3 * width, 3 * height}});
    both.expect_same(crowd, {1.05, 3, {4 * width, 4 * height}, {}});
    both.expect_same(random_scene(random, {333, 200}), {.scale_factor = 2});
  }
}

// Some cascades find little in the photos. Their first stages alone pass many windows anywhere.
TEST(Oracle, SlowEveryCascadesFirstStagesGiveOpenCvsHits) {
  SKIP_WITHOUT_MEDIA();
  const Array street = crop(gray_frames("images/street.jpg")[0], 100, 150, {401, 300});
  const fs::path shortened = testing::TempDir() + "haarness-first-stages.xml";
  for (const fs::path& file : all_cascades()) {
    SCOPED_TRACE(file.stem());
    pugi::xml_document document;
    ASSERT_TRUE(document.load_file(file.c_str()));
    pugi::xml_node stages = document.document_element().first_child().child("stages");
    while (std::distance(stages.begin(), stages.end()) > 2)
      stages.remove_child(stages.last_child());
    ASSERT_TRUE(document.save_file(shortened.c_str()));
    EXPECT_GT(Both(shortened).expect_same_scores(street, {1.3, 0}), 50);
  }
  fs::remove(shortened);
}

TEST(Oracle, LevelsAndRowsEqualOpenCvsAtAnySize) {
  // It fires on many windows, the last row and column among them.
  Both both(find_cascade("haarcascade_smile", {}));
  size_t hits = 0;
  for (int seed = 0; seed < 120 && !HasFailure(); ++seed) {
    Random random(seed);
    const Size size{random.integer(30, 200), random.integer(15, 120)};
    SearchOptions options{random.real(1.03, 1.6), random.integer(1, 4)};
    if (random.one_in(2)) options.min_size = {random.integer(0, 150), random.integer(0, 80)};
    if (random.one_in(2)) options.max_size = {random.integer(0, 150), random.integer(0, 80)};
    hits += both.expect_same(random_scene(random, size), options);
  }
  EXPECT_GT(hits, 100);
}

TEST(Oracle, GroupScoresEqualOpenCvsLevelWeights) {
  SKIP_WITHOUT_MEDIA();
  const Array image = crop(gray_frames("images/group_10.jpg")[0], 100, 50, {500, 300});
  for (const char* name : {"haarcascade_frontalface_alt", "lbpcascade_frontalface"}) {
    EXPECT_GT(Both(find_cascade(name, {})).expect_same_scores(image, {}), 2) << name;
  }
}

TEST(Oracle, GroupingEqualsOpenCv) {
  for (int seed = 0; seed < 300 && !HasFailure(); ++seed) {
    Random random(seed);
    const int extent = random.pick({30, 200, 1000});
    std::vector<Detection> hits;
    std::vector<cv::Rect> rects;
    for (int count = random.integer(0, 400); count > 0; --count) {
      Detection hit{random.integer(0, extent), random.integer(0, extent), random.integer(3, 120),
                    random.integer(3, 120)};
      if (!hits.empty() && !random.one_in(4)) {
        hit = hits[random.integer(0, std::ssize(hits) - 1)];
        for (int* part : {&hit.x, &hit.y, &hit.width, &hit.height}) {
          *part = std::max(1, *part + random.pick({0, 0, random.integer(-9, 9)}));
        }
      }
      hits.push_back(hit);
      rects.emplace_back(hit.x, hit.y, hit.width, hit.height);
    }
    const int min_neighbors = random.integer(1, 4);
    std::vector<int> counts;
    cv::groupRectangles(rects, counts, min_neighbors, 0.2);
    std::vector<Detection> groups = group_hits(hits, min_neighbors);
    std::ranges::sort(groups);
    EXPECT_EQ(groups, sorted_boxes(rects, counts, {})) << "seed " << seed;
  }
}

}  // namespace
}  // namespace haarness::test
