#include "cascade/cascade_file.hpp"
#include "check/random_image.hpp"
#include "conformance/conformance.hpp"
#include "support/media.hpp"

namespace haarness::test {
namespace {

// One stage that passes a window where its left half is the brighter.
std::shared_ptr<const Cascade> permissive_cascade() {
  const haarness_split split{.rects = {{0, 0, 8, 8, -1}, {0, 0, 4, 8, 2}},
                             .rect_count = 2,
                             .tilted = 0,
                             .threshold = 0,
                             .subset = {},
                             .left = 0,
                             .right = -1};
  const Cascade::Stage stage{{{{split}, {-1, 1}}}, 0};
  return std::make_shared<const Cascade>(HAARNESS_HAAR, Size{8, 8}, std::vector{stage});
}

size_t hit_count(size_t bytes) { return bytes / sizeof(haarness_hit); }

TEST_P(Conformance, DetectWithRandomCascades) {
  EXPECT_GT(hit_count(expect_random_cases_same(HAARNESS_OP_DETECT, 100)), 100);
}

TEST_P(Conformance, DetectKeepsEveryOneOfManyHits) {
  Random random(5);
  const std::vector images{random_scene(random, {1280, 720}), random_scene(random, {1280, 720})};
  const Case test = detect_case("many hits", permissive_cascade(), {.scale_factor = 1.3}, images);
  EXPECT_GT(hit_count(expect_same_as_reference(test, 0)), 400'000);
}

// In a ramp that brightens to the right every window fails, so whether the one hit at its end is
// skipped depends on a run of failures as long as the row.
TEST_P(Conformance, DetectCountsLongRunsOfFailures) {
  std::vector<Array> images;
  for (int edge = 2400; edge < 2408; ++edge) {
    const Plane<uint8_t> pixels =
        images.emplace_back(Shape{HAARNESS_U8, 2500, 12}).plane<uint8_t>();
    for (int y = 0; y < pixels.height; ++y) {
      for (int x = 0; x < pixels.width; ++x) {
        // Spread over the rows, the ramp rises in every window; the stripes give it contrast.
        const int ramp = x < edge ? (x + 2 * (y % 8)) / 16 : 0;
        pixels[y][x] = ramp + y % 2 * 60;
      }
    }
  }
  const Case test = detect_case("long runs", permissive_cascade(), {.scale_factor = 9}, images);
  EXPECT_GT(hit_count(expect_same_as_reference(test, 0)), 0);
}

TEST_P(Conformance, SlowDetectWithEveryRealCascade) {
  SKIP_WITHOUT_MEDIA();
  const std::vector images{crop(gray_frames("images/group_10.jpg")[0], 300, 100, {421, 300}),
                           crop(gray_frames("images/street.jpg")[0], 200, 200, {421, 300})};
  uint64_t seed = 0;
  size_t hits = 0;
  for (const std::filesystem::path& file : all_cascades()) {
    const Case test = detect_case(file.stem(), load_cascade(file), {.scale_factor = 1.2}, images);
    hits += hit_count(expect_same_as_reference(test, seed++));
  }
  EXPECT_GT(hits, 1000);
}

}  // namespace
}  // namespace haarness::test
