#include "detect/filter.hpp"

#include <haarness/sdk/graph.hpp>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <optional>
#include <span>

namespace haarness::cpu {
namespace {

constexpr int most_int16 = std::numeric_limits<int16_t>::max();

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

  // A value that reaches `threshold` once it is normalised is above the high half of contrast times
  // the result. That holds for any result strictly below the true ratio.
  std::optional<Twice> fixed_threshold(float threshold) const {
    const int area = (cascade_.window_width - 2) * (cascade_.window_height - 2);
    const double ratio = 65536.0 * threshold * area / contrast_per_level;
    const double below = std::ceil(ratio - std::abs(ratio) * contrast_margin) - 1;
    if (std::abs(below) > most_int16) return std::nullopt;
    return Twice(static_cast<int>(below));
  }

  HaarStump place(const NarrowFeature& feature, bool tilted) const {
    HaarStump stump;
    std::ranges::transform(feature.corners, stump.corners.begin(),
                           [&](NarrowFeature::Corner c) { return layout_.at(c.x, c.y, tilted); });
    stump.multiplier = Twice(feature.multiplier);
    return stump;
  }

  // A stump is turned so that the higher leaf lies on the side that gains.
  bool add_stump(const haarness_tree& tree) {
    const haarness_split& split = cascade_.splits[tree.first_split];
    const bool left_gains = leaves_of(tree)[0] > leaves_of(tree)[1];
    const Twice gain = gain_of(tree, left_gains ? 0 : 1);
    if (cascade_.kind == HAARNESS_LBP) return add_lbp_stump(split, left_gains, gain);

    const NarrowFeature feature = narrow_feature(split, left_gains ? -1 : 1);
    const auto threshold = fixed_threshold(left_gains ? -split.threshold : split.threshold);
    if (feature.form == Form::wide || !threshold) return false;
    HaarStump stump = place(feature, split.tilted != 0);
    stump.threshold = *threshold;
    stump.gain = gain;
    made_.haar[static_cast<int>(feature.form)].push_back(stump);
    return true;
  }

  bool add_lbp_stump(const haarness_split& split, bool left_gains, Twice gain) {
    const haarness_rect& cell = split.rects[0];
    if (cell.width * cell.height > max_box_pixels) return false;
    LbpStump& stump = made_.lbp.emplace_back();
    for (int i = 0; i < 4; ++i) {
      stump.rows[i] = layout_.row(cell.y + i * cell.height, false);
      stump.columns[i] = layout_.column(cell.x + i * cell.width);
    }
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
      branch.split = &split;
      branch.index = index;
      for (const auto& [side, child] :
           {std::pair{&branch.left, split.left}, {&branch.right, split.right}}) {
        side->index = std::max(child, 0);
        if (child <= 0) side->gain = gain_of(tree, -child);
      }
      if (cascade_.kind == HAARNESS_HAAR) set_haar_test(branch);
    }
  }

  void set_haar_test(Branch& branch) const {
    const haarness_split& split = *branch.split;
    const auto margin = static_cast<float>(std::abs(split.threshold) * contrast_margin +
                                           std::numeric_limits<float>::min());
    branch.left.wide_threshold = split.threshold + margin;
    branch.right.wide_threshold = split.threshold - margin;

    const std::optional<Twice> left = fixed_threshold(-split.threshold);
    const std::optional<Twice> right = fixed_threshold(split.threshold);
    if (!left || !right) return;
    const NarrowFeature feature = narrow_feature(split, 1);
    branch.form = feature.form;
    branch.feature = place(feature, split.tilted != 0);
    branch.left.threshold = *left;
    branch.right.threshold = *right;
  }

  const haarness_cascade& cascade_;
  const Layout& layout_;
  double gain_per_unit_ = 0;
  FilterStage made_;
};

// In loads of a table entry.
double stage_cost(const FilterStage& stage) {
  double loads = 16.0 * static_cast<double>(stage.lbp.size());
  for (const auto& stumps : stage.haar) loads += 8.0 * static_cast<double>(stumps.size());
  for (const Branch& branch : stage.branches) loads += branch.form == Form::wide ? 32 : 12;
  return loads;
}

}  // namespace

Filter make_filter(const haarness_cascade& cascade, const Layout& layout,
                   const FilterCosts& costs) {
  Filter filter{layout, {}};
  for (const haarness_stage& stage : sdk::stages_of(cascade)) {
    FilterStage& made = filter.stages.emplace_back(StageMaker(cascade, stage, layout).take());
    // Running the stage here costs the same for any number of live windows. Packing costs each a
    // share, and is charged only in part, since those that pass gain from it in later stages too.
    const double loads = stage_cost(made);
    const double for_each = (loads * costs.packed_load + costs.packing) / costs.lanes;
    made.least_live = std::max(1, static_cast<int>(std::ceil(loads * costs.load / for_each)));
  }
  return filter;
}

}  // namespace haarness::cpu
