#include "detect/wide.hpp"

#include <algorithm>
#include <bit>
#include <map>

namespace haarness::gpu {
namespace {

struct Shaped {
  int shape;
  std::vector<u32> terms;
};

struct Box {
  std::array<u32, 4> edges;
  int weight;
};

// A box is the sum of two opposite edges, from corner i to a neighbour j and from 3 - i to 3 - j.
// There are eight such ways to write it, and its weight takes the sign of corner i.
std::vector<Box> ways_to_write(const haarness_split& split, int rect, const Geometry& geometry) {
  const std::array<u32, 4> at = geometry.corners(split.rects[rect], split.tilted != 0);
  const auto weight = static_cast<int>(split.rects[rect].weight);
  std::vector<Box> ways;
  for (int i = 0; i < 4; ++i) {
    for (const int j : {i ^ 1, i ^ 2}) {
      ways.push_back({{at[i], at[j], at[3 - i], at[3 - j]}, i % 3 == 0 ? weight : -weight});
    }
  }
  return ways;
}

// The cheapest of the shapes that kernels/detect_haar.cl describes.
Shaped shape_of(const haarness_split& split, const Stump& stump, const Geometry& geometry) {
  Shaped best{any_corners, std::vector<u32>(size_t{2} * stump_corners)};
  for (size_t i = 0; i < stump.corners.size(); ++i) {
    best.terms[i] = stump.corners[i].offset_bytes;
    best.terms[stump_corners + i] = static_cast<u16>(stump.corners[i].weight);
  }
  if (split.rect_count != 2) return best;
  const std::vector<Box> seconds = ways_to_write(split, 1, geometry);
  for (const auto& [a, first_weight] : ways_to_write(split, 0, geometry)) {
    for (const auto& [b, second_weight] : seconds) {
      if (first_weight != 1 || second_weight != static_cast<int16_t>(second_weight)) continue;
      const u32 weight = static_cast<u16>(second_weight);
      if (a[0] == b[0] && a[1] == b[1]) {
        return {joined_boxes, {a[0], a[1], a[2], a[3], b[2], b[3], weight}};
      }
      best = {two_boxes, {a[0], a[1], a[2], a[3], b[0], b[1], b[2], b[3], weight}};
    }
  }
  return best;
}

}  // namespace

WideCode haar_code(const haarness_split* splits, const std::vector<Stump>& stumps,
                   const Geometry& geometry) {
  std::multimap<int, std::pair<Pair, std::vector<u32>>> by_shape;
  for (const Stump& stump : stumps) {
    const auto [shape, terms] = shape_of(*splits++, stump, geometry);
    const Pair pair{std::bit_cast<u32>(stump.threshold), static_cast<u32>(stump.vote)};
    by_shape.insert({shape, {pair, terms}});
  }
  WideCode code;
  for (const auto& [shape, parts] : by_shape) {
    if (code.stage.counts[shape]++ == 0) {
      code.stage.first_pair[shape] = static_cast<int>(code.pairs.size());
      code.stage.first_term[shape] = static_cast<int>(code.terms.size());
    }
    code.pairs.push_back(parts.first);
    std::ranges::copy(parts.second, std::back_inserter(code.terms));
  }
  return code;
}

WideCode lbp_code(const haarness_stage& stage, const Votes& votes, std::span<const Split> splits) {
  WideCode code{{{}, {}, {stage.tree_count}}, {}, {}};
  for (int i = 0; i < stage.tree_count; ++i) {
    const u32 tree = stage.first_tree + i;
    const u32* lines = splits[tree].feature;
    for (int k = 0; k < 4; ++k) code.pairs.push_back({lines[k], lines[4 + k]});
    const u32 subset = tree * sizeof(Split) / sizeof(u32) + 8;
    code.pairs.push_back({subset, static_cast<u32>(votes.of_stumps[i])});
  }
  return code;
}

}  // namespace haarness::gpu
