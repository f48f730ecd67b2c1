#include "check/random_cascade.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace haarness {
namespace {

class Generator {
 public:
  explicit Generator(Random& random) : random_(random) {}

  std::shared_ptr<const Cascade> cascade() {
    std::vector<Cascade::Stage> stages(random_.pick({1, 2, 4, 6, 8, 11}));
    int trees = random_.integer(1, 4);
    for (Cascade::Stage& it : stages) {
      it = stage(trees);
      trees += random_.pick({0, 1, 3, 12});
    }
    return std::make_shared<const Cascade>(kind_, window_, stages);
  }

 private:
  Size window() {
    switch (random_.integer(0, 15)) {
      case 0:
        return {random_.integer(3, 5), random_.integer(3, 5)};
      case 1:
        return {random_.integer(60, 256), random_.integer(60, 256)};
      case 2:
        return random_.pick<Size>({{1024, 9}, {300, 12}, {7, 1024}, {10, 290}, {256, 256}});
      case 3:
      case 4:
      case 5:
      case 6:
        return {random_.integer(5, 70), random_.integer(5, 70)};
      default:
        return {random_.integer(18, 25), random_.integer(18, 25)};
    }
  }

  haarness_rect rect(bool tilted, int columns, int rows) {
    return random_rect(random_, window_, tilted, {columns, rows});
  }

  // What trainers make: a whole rectangle, less some of its cells, so that the weights cancel.
  bool make_balanced(haarness_split& split) {
    const auto [columns, rows] =
        random_.pick<Size>({{2, 1}, {1, 2}, {3, 1}, {1, 3}, {2, 2}, {3, 3}});
    const haarness_rect whole = rect(split.tilted, columns, rows);
    if (whole.width == 0) return false;
    const bool checkered = columns == 2 && rows == 2;
    const auto add_cell = [&](int column, int row) {
      const int across = column * whole.width / columns;
      const int down = row * whole.height / rows;
      split.rects[split.rect_count++] = {whole.x + across - (split.tilted ? down : 0),
                                         whole.y + down + (split.tilted ? across : 0),
                                         whole.width / columns, whole.height / rows,
                                         checkered ? 2.F : static_cast<float>(columns * rows)};
    };
    split.rects[split.rect_count++] = whole;
    const int side = random_.integer(0, 1);
    add_cell(columns == 2 ? side : columns / 2, rows == 2 ? side : rows / 2);
    if (checkered) add_cell(1 - side, 1 - side);
    return true;
  }

  void make_haar(haarness_split& split) {
    split.tilted = tilted_ && random_.one_in(2) ? 1 : 0;
    if ((odd_features_ && random_.one_in(2)) || !make_balanced(split)) {
      split.rect_count = random_.integer(1, 3);
      for (int i = 0; i < split.rect_count; ++i) {
        split.rects[i] = rect(split.tilted, 1, 1);
        const auto fraction = static_cast<float>(random_.real(-3, 3));
        split.rects[i].weight = random_.pick({-1.F, 1.F, -4.F, 0.F, fraction, fraction});
        if (random_.one_in(12)) split.rects[i].weight *= random_.pick({1e-30F, 1e4F, 5e37F});
      }
    }
    const double spread = random_.pick({0.0, 0.001, 0.01, 0.01, 0.05, 0.05, 0.8});
    split.threshold = static_cast<float>(random_.real(-spread, spread));
    if (odd_features_ && random_.one_in(20)) split.threshold *= random_.pick({1e-36F, 1e30F});
  }

  void make_lbp(haarness_split& split) {
    const haarness_rect grid = rect(false, 3, 3);
    split.rects[split.rect_count++] = {grid.x, grid.y, grid.width / 3, grid.height / 3, 1};
    for (uint32_t& word : split.subset) word = static_cast<uint32_t>(random_.bits());
  }

  float leaf() {
    const double value = random_.real(-1, 1);
    if (coarse_leaves_) return static_cast<float>(256 * std::round(value * 2));
    if (wide_leaves_) return static_cast<float>(std::ldexp(value, random_.pick({0, 0, -20, -50})));
    return static_cast<float>(value);
  }

  Cascade::Tree tree() {
    Cascade::Tree tree;
    tree.splits.resize(random_.integer(1, most_splits_));
    // Each split but the first hangs from a free side of an earlier one; leaves take the rest.
    std::vector<int32_t*> free_sides;
    const auto take_side = [&] {
      const auto side = free_sides.begin() + random_.integer(0, std::ssize(free_sides) - 1);
      int32_t* taken = *side;
      free_sides.erase(side);
      return taken;
    };
    for (int index = 0; index < std::ssize(tree.splits); ++index) {
      haarness_split& split = tree.splits[index];
      kind_ == HAARNESS_LBP ? make_lbp(split) : make_haar(split);
      if (index > 0) *take_side() = index;
      free_sides.insert(free_sides.end(), {&split.left, &split.right});
    }
    while (!free_sides.empty()) {
      *take_side() = -static_cast<int32_t>(tree.leaves.size());
      tree.leaves.push_back(leaf());
    }
    return tree;
  }

  Cascade::Stage stage(int tree_count) {
    Cascade::Stage stage;
    double mean = 0;
    for (int i = 0; i < tree_count; ++i) {
      const std::vector<float>& leaves = stage.trees.emplace_back(tree()).leaves;
      mean += std::reduce(leaves.begin(), leaves.end(), 0.0) / std::ssize(leaves);
    }
    // The tolerance that is taken off a threshold vanishes beside a multiple of 512, so sums tie.
    stage.threshold = static_cast<float>(coarse_leaves_ ? 512 * std::floor(mean / 512)
                                                        : mean - 0.15 * std::sqrt(tree_count));
    return stage;
  }

  Random& random_;
  int kind_ = random_.one_in(3) ? HAARNESS_LBP : HAARNESS_HAAR;
  Size window_ = window();
  int most_splits_ = random_.pick({1, 1, 1, 2, 3, 7});
  bool tilted_ = random_.one_in(2);
  bool odd_features_ = random_.one_in(4);
  bool coarse_leaves_ = random_.one_in(6);
  bool wide_leaves_ = random_.one_in(6);
};

}  // namespace

haarness_rect random_rect(Random& random, Size window, bool tilted, Size cells) {
  const auto [columns, rows] = cells;
  const int diagonal = std::min(window.width, window.height);
  const int most_width = tilted ? diagonal - rows : window.width;
  if (most_width < columns) return {};
  const auto side = [&](int most, int unit) {
    const int units = most / unit;
    return unit * random.integer(1, random.one_in(3) ? units : (units + 2) / 3);
  };
  const int width = side(most_width, columns);
  const int height = side(tilted ? diagonal - width : window.height, rows);
  const int x = random.integer(tilted ? height : 0, window.width - width);
  const int y = random.integer(0, window.height - height - (tilted ? width : 0));
  return {x, y, width, height, -1};
}

std::shared_ptr<const Cascade> random_cascade(Random& random) {
  return Generator(random).cascade();
}

}  // namespace haarness
