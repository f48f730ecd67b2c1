#include "cascade/search.hpp"

#include <gmock/gmock.h>

#include "cascade/cascade_file.hpp"
#include "core/error.hpp"
#include "support/printers.hpp"

namespace haarness::test {
namespace {

// Its window is 24x24.
std::shared_ptr<const Cascade> cascade() {
  return load_cascade(find_cascade("lbpcascade_frontalface", {}));
}

int level_count(Size image, const SearchOptions& options) {
  return Search(cascade(), image, options).params().level_count;
}

TEST(Search, AnImageSmallerThanTheWindowHasNoLevels) {
  EXPECT_EQ(level_count({23, 500}, {}), 0);
  EXPECT_EQ(level_count({24, 24}, {}), 1);
}

TEST(Search, TooManyLevelsAreRefused) {
  EXPECT_EQ(level_count({1920, 1080}, {.scale_factor = 1.004}), 954);
  EXPECT_THROW(level_count({1920, 1080}, {.scale_factor = 1.003}), Error);
  // Only the levels within the size limits count, but the search for them ends too.
  EXPECT_EQ(level_count({1920, 1080}, {1.003, 3, {1000, 1000}, {}}), 26);
  EXPECT_THROW(level_count({1920, 1080}, {1 + 1e-15, 3, {1000, 1000}, {}}), Error);
}

TEST(Search, AHugeScaleFactorGivesOneLevel) {
  EXPECT_EQ(level_count({1920, 1080}, {.scale_factor = 1e300}), 1);
}

// Comparing all pairs of these would take minutes.
TEST(Grouping, ManyHitsInOneComponentMakeOneGroup) {
  std::vector<Detection> hits;
  for (int y = 0; y <= 600; y += 2) {
    for (int x = 0; x <= 1000; x += 2) hits.push_back({y, x, 24, 24, 1, x == 6 ? 7.5 : -1.0});
  }
  EXPECT_THAT(group_hits(hits, 3), testing::ElementsAre(Detection{300, 500, 24, 24, 150'801, 7.5}));
}

TEST(Grouping, ManySeparatePairsMakeAsManyGroups) {
  std::vector<Detection> hits;
  for (int i = 0; i < 60'000; ++i) {
    hits.push_back({i / 300 * 30, i % 300 * 30, 24, 24});
    hits.push_back({i / 300 * 30, i % 300 * 30 + 2, 24, 24});
  }
  const std::vector<Detection> groups = group_hits(hits, 1);
  EXPECT_EQ(groups.size(), 60'000);
  EXPECT_TRUE(std::ranges::all_of(
      groups, [](const Detection& group) { return group.x % 30 == 1 && group.neighbors == 2; }));
}

}  // namespace
}  // namespace haarness::test
