#include "detect/filter.hpp"

#include <haarness/sdk/graph.hpp>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <span>

namespace haarness::cpu {
namespace {

constexpr int most_int16 = std::numeric_limits<int16_t>::max();
// Leaves room for margins.
constexpr double safe_int16 = 32000;

class StageMaker {
 public:
  StageMaker(const haarness_cascade& cascade, const haarness_stage& stage, const Layout& layout)
      : cascade_(cascade), layout_(layout) {
    double lowest_sum = 0;
    double range = 0;
    double magnitude = std::abs(stage.threshold);
    for (const haarness_tree& tree : sdk::trees_of(cascade, stage)) {
      const auto [lowest, highest] = std::ranges::minmax(leaves_of(tree));
      lowest_sum += lowest;
      range += static_cast<double>(highest) - lowest;
      magnitude += std::max(-lowest, highest);
    }
    // Rounding up adds less than 1 for each tree, and the total must still fit.
    gain_per_unit_ = range > 0 ? std::max(most_int16 - 1 - stage.tree_count, 0) / range : 0;
    // It covers the rounding of the cascade's f64 sum, and of the arithmetic here.
    const double slack = magnitude * (stage.tree_count + 4) * 0x1p-50;
    const double needed = std::ceil((stage.threshold - lowest_sum - slack) * gain_per_unit_);
    made_.highest_failing = Twice(static_cast<int>(std::clamp<double>(needed - 1, -1, most_int16)));
    for (const haarness_tree& tree : sdk::trees_of(cascade, stage)) {
      if (tree.split_count > 1 || !add_stump(tree)) add_branches(tree);
    }
  }

  FilterStage take() { return std::move(made_); }

 private:
  std::span<const float> leaves_of(const haarness_tree& tree) const {
    return {cascade_.leaves + tree.first_leaf, static_cast<size_t>(tree.split_count) + 1};
  }

  Twice gain_of(const haarness_tree& tree, int leaf) const {
    const std::span<const float> leaves = leaves_of(tree);
    const double above_lowest = static_cast<double>(leaves[leaf]) - std::ranges::min(leaves);
    return Twice(static_cast<int>(std::ceil(above_lowest * gain_per_unit_)));
  }

  // The ratio to a window's contrast, times 65536, of a value that normalises to `threshold`.
  double contrast_ratio(double threshold) const {
    const haarness_rect inner = inner_rect(cascade_);
    return 65536 * threshold * inner.width * inner.height / contrast_per_level;
  }

  // A value that reaches `threshold` once it is normalised is above the high half of contrast times
  // the result. That holds for any result strictly below the true ratio.
  Twice fixed_threshold(double threshold) const {
    const double ratio = contrast_ratio(threshold);
    return Twice(static_cast<int>(std::ceil(ratio - std::abs(ratio) * contrast_margin) - 1));
  }

  // A split's feature times `sign`, and times a scale that brings it and its threshold into range.
  struct Scaled {
    Form form = Form::wide;
    HaarStump feature{};
    double scale = 1;
    int excess = 0;
  };

  Scaled scaled_feature(const haarness_split& split, int sign) {
    const double threshold_room = safe_int16 / std::abs(contrast_ratio(split.threshold));
    const NarrowFeature narrow = narrow_feature(split, sign);
    if (narrow.form == Form::wide || threshold_room < 1) {
      return wide_feature(split, sign, threshold_room);
    }
    Scaled scaled{.form = narrow.form, .feature = {.multiplier = Twice(narrow.multiplier)}};
    std::ranges::transform(narrow.corners, scaled.feature.corners.begin(), [&](auto corner) {
      return layout_.at(corner.x, corner.y, split.tilted != 0);
    });
    return scaled;
  }

  Scaled wide_feature(const haarness_split& split, int sign, double most_scale) {
    const bool tilted = split.tilted != 0;
    double heaviest = 0;
    double reach = 0;
    for (const haarness_rect& rect : sdk::rects_of(split)) {
      heaviest = std::max<double>(heaviest, std::abs(rect.weight));
      reach += 255.0 * std::abs(rect.weight) * rect.width * rect.height * (tilted ? 2 : 1);
    }
    Scaled scaled{.scale = std::min({most_scale, safe_int16 / reach, 0.49 / heaviest})};
    std::vector<WeightedBox> boxes;
    double offset = 0;
    for (const haarness_rect& rect : sdk::rects_of(split)) {
      const double weight = heaviest > 0 ? sign * scaled.scale * rect.weight : 0;
      for_each_box(rect, tilted, [&](const haarness_rect& box) {
        boxes.push_back({layout_.corners(box, tilted), Twice(std::lrint(65536 * weight))});
        offset += 32768 * weight;
      });
    }
    // Left in doubt, as 1 against a threshold of 0: features that f32 would overflow or underflow
    // on, and those too large to be worth their boxes.
    if (heaviest < 1e-20 || reach > 1e30 || boxes.size() > 64) {
      return {.feature = {.multiplier = Twice(1)}, .scale = 0, .excess = 2};
    }
    // A box loses up to 1 in its product, and is off by up to 1/4 from its weight's rounding. The
    // cascade's own f32 sum is within 0.01.
    const auto count = static_cast<double>(boxes.size());
    scaled.feature.multiplier = Twice(static_cast<int>(std::ceil(offset + 1.25 * count + 0.01)));
    scaled.excess = static_cast<int>(std::ceil(1.5 * count)) + 2;
    scaled.feature.corners[0] = made_.boxes.size();
    made_.boxes.insert(made_.boxes.end(), boxes.begin(), boxes.end());
    scaled.feature.corners[1] = made_.boxes.size();
    return scaled;
  }

  // A stump is turned so that the higher leaf lies on the side that gains.
  bool add_stump(const haarness_tree& tree) {
    const haarness_split& split = cascade_.splits[tree.first_split];
    const bool left_gains = leaves_of(tree)[0] > leaves_of(tree)[1];
    const Twice gain = gain_of(tree, left_gains ? 0 : 1);
    if (cascade_.kind == HAARNESS_LBP) return add_lbp_stump(split, left_gains, gain);

    const int sign = left_gains ? -1 : 1;
    Scaled scaled = scaled_feature(split, sign);
    scaled.feature.threshold = fixed_threshold(sign * scaled.scale * split.threshold);
    scaled.feature.gain = gain;
    made_.haar[static_cast<int>(scaled.form)].push_back(scaled.feature);
    return true;
  }

  bool add_lbp_stump(const haarness_split& split, bool left_gains, Twice gain) {
    const haarness_rect& cell = split.rects[0];
    if (cell.width * cell.height > max_box_pixels) return false;
    LbpStump& stump = made_.lbp.emplace_back();
    stump.top = layout_.at(cell.x, cell.y, false);
    for (int i = 0; i < 4; ++i) {
      stump.columns[i] = layout_.column(cell.x + i * cell.width) - layout_.column(cell.x);
    }
    stump.cell_stride = layout_.row(cell.height, false);
    stump.cell_height = cell.height;
    // The kernel sets a bit where a cell is below the centre, so its codes are complemented.
    for (unsigned code = 0; code < 256; ++code) {
      const bool goes_left = (split.subset[code / 32] >> (code % 32) & 1U) != 0;
      if (goes_left == left_gains) stump.subset[(255 - code) / 32] |= 1U << ((255 - code) % 32);
    }
    stump.gain = gain;
    return true;
  }

  void add_branches(const haarness_tree& tree) {
    for (int index = tree.split_count - 1; index >= 0; --index) {
      const haarness_split& split = cascade_.splits[tree.first_split + index];
      Branch& branch = made_.branches.emplace_back();
      branch.index = index;
      for (const auto& [side, child] :
           {std::pair{&branch.left, split.left}, {&branch.right, split.right}}) {
        side->index = std::max(child, 0);
        if (child <= 0) side->gain = gain_of(tree, -child);
      }
      if (cascade_.kind == HAARNESS_LBP) {
        branch.lbp = &split;
        continue;
      }
      const Scaled scaled = scaled_feature(split, 1);
      branch.form = scaled.form;
      branch.feature = scaled.feature;
      branch.excess = Twice(scaled.excess);
      branch.left.threshold = fixed_threshold(-scaled.scale * split.threshold);
      branch.right.threshold = fixed_threshold(scaled.scale * split.threshold);
    }
  }

  const haarness_cascade& cascade_;
  const Layout& layout_;
  double gain_per_unit_ = 0;
  FilterStage made_;
};

// An LBP stump leaves no doubt about its side, so a short stage can be tried on every outcome.
bool is_exact(const haarness_cascade& cascade, const haarness_stage& stage,
              const FilterStage& made) {
  if (std::ssize(made.lbp) != stage.tree_count || stage.tree_count > 10) return false;
  for (unsigned gaining = 0; gaining < 1U << stage.tree_count; ++gaining) {
    double sum = 0;
    int gains = 0;
    for (int i = 0; i < stage.tree_count; ++i) {
      const float* leaves = cascade.leaves + cascade.trees[stage.first_tree + i].first_leaf;
      const bool gains_here = (gaining >> i & 1U) != 0;
      sum += gains_here ? std::max(leaves[0], leaves[1]) : std::min(leaves[0], leaves[1]);
      gains += gains_here ? made.lbp[i].gain.value() : 0;
    }
    if (sum < stage.threshold && gains > made.highest_failing.value()) return false;
  }
  return true;
}

// In loads of a table entry.
double stage_cost(const FilterStage& stage) {
  auto loads = static_cast<double>(16 * stage.lbp.size() + 3 * stage.boxes.size());
  for (const auto& stumps : stage.haar) loads += 8.0 * static_cast<double>(stumps.size());
  for (const Branch& branch : stage.branches) loads += branch.lbp ? 50 : 12;
  return loads;
}

}  // namespace

Filter make_filter(const haarness_cascade& cascade, const Layout& layout,
                   const FilterCosts& costs) {
  Filter filter{layout, {}, {}};
  for_each_box(inner_rect(cascade), false, [&](const haarness_rect& box) {
    filter.inner_boxes.push_back(layout.corners(box, false));
  });
  for (const haarness_stage& stage : sdk::stages_of(cascade)) {
    FilterStage& made = filter.stages.emplace_back(StageMaker(cascade, stage, layout).take());
    // Running the stage here costs the same for any number of live windows. Packing costs each a
    // share, and is charged only in part, since those that pass gain from it in later stages too.
    const double loads = stage_cost(made);
    const double for_each = (loads * costs.packed_load + costs.packing) / costs.lanes;
    made.least_live = std::max(1, static_cast<int>(std::ceil(loads * costs.load / for_each)));
  }
  filter.first_stage_is_exact = is_exact(cascade, cascade.stages[0], filter.stages[0]);
  return filter;
}

}  // namespace haarness::cpu
