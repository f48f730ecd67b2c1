#include "detect/stumps.hpp"

#include <haarness/sdk/graph.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace haarness::gpu {

std::vector<Corner> distinct_corners(const haarness_split& split, const Geometry& geometry) {
  std::vector<Corner> corners;
  for (const haarness_rect& rect : sdk::rects_of(split)) {
    const std::array<u32, 4> offsets = geometry.corners(rect, split.tilted != 0);
    for (int i = 0; i < 4; ++i) {
      auto corner = std::ranges::find(corners, offsets[i], &Corner::offset_bytes);
      if (corner == corners.end()) corner = corners.insert(corner, {offsets[i]});
      corner->weight += static_cast<int>(i == 0 || i == 3 ? rect.weight : -rect.weight);
    }
  }
  std::erase_if(corners, [](const Corner& corner) { return corner.weight == 0; });
  return corners;
}

bool has_fast_stumps(const haarness_cascade& cascade, const Geometry& geometry) {
  if ((cascade.facts & HAARNESS_ONLY_STUMPS) == 0) return false;
  if (cascade.kind == HAARNESS_LBP) return true;
  if ((cascade.facts & HAARNESS_INTEGER_WEIGHTS) == 0) return false;
  const auto packs = [](const Corner& corner) {
    return corner.offset_bytes >> corner_offset_bits == 0 &&
           std::abs(corner.weight) >> (31 - corner_offset_bits) == 0;
  };
  return std::all_of(cascade.splits, cascade.splits + cascade.split_count, [&](const auto& split) {
    const std::vector<Corner> corners = distinct_corners(split, geometry);
    return corners.size() <= stump_corners && std::ranges::all_of(corners, packs);
  });
}

// The stage's sum is that of the right leaves, plus (left - right) for each stump that goes left.
// Those differences are scaled to total 2^30, and each is then rounded by at most a half.
Votes quantise(const haarness_cascade& cascade, const haarness_stage& stage) {
  std::vector<double> differences;
  double needed = stage.threshold;
  double spread = 0;
  double magnitude = std::abs(needed);
  for (const haarness_tree& tree : sdk::trees_of(cascade, stage)) {
    const double left = cascade.leaves[tree.first_leaf];
    const double right = cascade.leaves[tree.first_leaf + 1];
    differences.push_back(left - right);
    needed -= right;
    spread += std::abs(left - right);
    magnitude += std::abs(left) + std::abs(right);
  }
  const double scale = spread > 0 ? 0x1p30 / spread : 1;
  Votes votes;
  for (const double difference : differences) {
    votes.of_stumps.push_back(static_cast<int>(std::lround(difference * scale)));
  }
  // The second term covers the f64 roundings, both here and in the sum that this one stands for.
  const double margin = (stage.tree_count + 2) * (0.5 + 0x1p-50 * magnitude * scale);
  const auto bound = [](double value) {
    constexpr double most = std::numeric_limits<int>::max();
    return static_cast<int>(std::clamp(value, -most, most));
  };
  votes.fail_below = bound(std::floor(needed * scale - margin));
  votes.pass_from = bound(std::ceil(needed * scale + margin));
  return votes;
}

}  // namespace haarness::gpu
