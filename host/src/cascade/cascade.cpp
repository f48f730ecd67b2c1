#include "cascade/cascade.hpp"

#include <fmt/format.h>
#include <haarness/sdk/graph.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "core/error.hpp"
#include "core/rect.hpp"

namespace haarness {
namespace {

void check_finite(float value, const char* what) {
  if (!std::isfinite(value)) refuse("{} is {}; it must be a finite number", what, value);
}

// Every partial sum is a multiple of the lowest bit of any leaf, and no larger than `largest`.
bool has_exact_sum(const Cascade::Stage& stage) {
  constexpr int float_digits = std::numeric_limits<float>::digits;
  int lowest_bit = std::numeric_limits<float>::max_exponent;
  double largest = 0;
  for (const Cascade::Tree& tree : stage.trees) {
    float largest_leaf = 0;
    for (const float leaf : tree.leaves) {
      if (leaf == 0) continue;
      int exponent = 0;
      const float fraction = std::frexp(std::abs(leaf), &exponent);
      const auto digits = static_cast<uint32_t>(fraction * (1 << float_digits));
      lowest_bit = std::min(lowest_bit, exponent - float_digits + std::countr_zero(digits));
      largest_leaf = std::max(largest_leaf, std::abs(leaf));
    }
    largest += largest_leaf;
  }
  return largest < std::ldexp(1.0, lowest_bit + std::numeric_limits<double>::digits);
}

uint32_t facts_of(int kind, const std::vector<Cascade::Stage>& stages) {
  uint32_t facts = HAARNESS_ONLY_STUMPS | HAARNESS_INTEGER_WEIGHTS | HAARNESS_EXACT_SUMS;
  for (const Cascade::Stage& stage : stages) {
    if (!has_exact_sum(stage)) facts &= ~HAARNESS_EXACT_SUMS;
    for (const Cascade::Tree& tree : stage.trees) {
      if (tree.splits.size() > 1) facts &= ~HAARNESS_ONLY_STUMPS;
      if (kind == HAARNESS_LBP) continue;
      for (const haarness_split& split : tree.splits) {
        if (split.tilted) facts |= HAARNESS_HAS_TILTED;
        if (!sdk::has_integer_weights(split)) facts &= ~HAARNESS_INTEGER_WEIGHTS;
      }
    }
  }
  return facts;
}

void check_stage(int kind, Size window, const Cascade::Stage& stage) {
  if (stage.trees.empty()) refuse("it has no weak classifiers");
  check_finite(stage.threshold, "its threshold");
  for (size_t index = 0; index < stage.trees.size(); ++index) {
    try {
      Cascade::check_links(stage.trees[index]);
      for (const haarness_split& split : stage.trees[index].splits) {
        Cascade::check_feature(kind, window, split);
      }
    } catch (const Error& error) {
      refuse("tree {}: {}", index, error.what());
    }
  }
}

}  // namespace

void Cascade::check_window(Size window) {
  const auto [shorter, longer] = std::minmax(window.width, window.height);
  if (shorter < 3 || longer > HAARNESS_MAX_WINDOW_SIDE ||
      shorter * longer > HAARNESS_MAX_WINDOW_AREA) {
    refuse("the window is {}x{}; each side must be 3 to {}, and the area at most {}", window.width,
           window.height, int{HAARNESS_MAX_WINDOW_SIDE}, int{HAARNESS_MAX_WINDOW_AREA});
  }
}

void Cascade::check_feature(int kind, Size window, const haarness_split& split) {
  if (split.rect_count < 1 || split.rect_count > (kind == HAARNESS_LBP ? 1 : 3)) {
    refuse("a feature has {} rectangles", split.rect_count);
  }
  check_finite(split.threshold, "a threshold");
  for (const haarness_rect& rect : sdk::rects_of(split)) {
    check_rect(rect, split.tilted != 0, window);
    if (kind == HAARNESS_LBP) {
      check_rect({rect.x, rect.y, 3 * rect.width, 3 * rect.height, 1}, false, window);
    }
  }
}

void Cascade::check_links(const Tree& tree) {
  const int64_t splits = std::ssize(tree.splits);
  if (splits == 0) refuse("a tree has no nodes");
  if (std::ssize(tree.leaves) != splits + 1) {
    refuse("a tree of {} node{} has {} leaves; it must have {}", splits, splits == 1 ? "" : "s",
           tree.leaves.size(), splits + 1);
  }
  for (const float leaf : tree.leaves) check_finite(leaf, "a leaf");
  for (int index = 0; index < splits; ++index) {
    for (const int64_t child : {tree.splits[index].left, tree.splits[index].right}) {
      if (child > 0 && (child <= index || child >= splits)) {
        refuse("node {} leads to node {}, which is not a later node of its tree", index, child);
      }
      if (-child > splits) refuse("node {} leads to leaf {}, which its tree lacks", index, -child);
    }
  }
}

Cascade::Cascade(int kind, Size window, const std::vector<Stage>& stages) {
  check_window(window);
  if (stages.empty()) refuse("the cascade has no stages");
  for (const Stage& stage : stages) {
    try {
      check_stage(kind, window, stage);
    } catch (const Error& error) {
      refuse("stage {}: {}", stages_.size(), error.what());
    }
    constexpr float opencv_tolerance = 1e-5F;
    stages_.push_back({static_cast<int32_t>(trees_.size()),
                       static_cast<int32_t>(stage.trees.size()),
                       stage.threshold - opencv_tolerance});
    for (const Tree& tree : stage.trees) {
      trees_.push_back({static_cast<int32_t>(splits_.size()),
                        static_cast<int32_t>(tree.splits.size()),
                        static_cast<int32_t>(leaves_.size())});
      splits_.insert(splits_.end(), tree.splits.begin(), tree.splits.end());
      if (tree.splits.size() > 1) {
        leaves_.insert(leaves_.end(), tree.leaves.begin(), tree.leaves.end());
      } else {
        leaves_.push_back(tree.leaves[-std::exchange(splits_.back().left, 0)]);
        leaves_.push_back(tree.leaves[-std::exchange(splits_.back().right, -1)]);
      }
    }
  }
  view_ = {.size = sizeof view_,
           .kind = kind,
           .facts = facts_of(kind, stages),
           .window_width = window.width,
           .window_height = window.height,
           .stage_count = static_cast<int32_t>(stages_.size()),
           .tree_count = static_cast<int32_t>(trees_.size()),
           .split_count = static_cast<int32_t>(splits_.size()),
           .leaf_count = static_cast<int32_t>(leaves_.size()),
           .stages = stages_.data(),
           .trees = trees_.data(),
           .splits = splits_.data(),
           .leaves = leaves_.data()};
}

}  // namespace haarness
