#include "detect/encoding.hpp"

#include <haarness/sdk/graph.hpp>

#include <algorithm>
#include <bit>

#include "detect/stumps.hpp"
#include "detect/wide.hpp"

namespace haarness::gpu {
namespace {

// The windows in an average row of the bins below which the two kinds of batch are faster.
constexpr int pooled_least_fill = 12;
constexpr int chunked_least_fill = 18;

void encode_feature(int kind, const haarness_split& from, const Geometry& geometry, Split& to) {
  if (kind == HAARNESS_LBP) {
    const haarness_rect& cell = from.rects[0];
    for (int i = 0; i < 4; ++i) {
      to.feature[i] = geometry.offset(cell.x + i * cell.width, 0);
      to.feature[4 + i] = geometry.offset(0, cell.y + i * cell.height);
    }
    std::ranges::copy(from.subset, to.feature + 8);
    return;
  }
  for (int i = 0; i < from.rect_count; ++i) {
    std::ranges::copy(geometry.corners(from.rects[i], from.tilted != 0), to.feature + 4 * i);
    to.feature[12 + i] = std::bit_cast<u32>(from.rects[i].weight);
  }
  to.feature[15] = std::bit_cast<u32>(from.threshold);
}

// The roots come first, in the order of their trees, and then all other splits.
std::vector<Split> encode_splits(const haarness_cascade& cascade, const Geometry& geometry) {
  std::vector<Split> splits(cascade.split_count);
  for (int t = 0; t < cascade.tree_count; ++t) {
    const haarness_tree& tree = cascade.trees[t];
    const auto place = [&](int i) {
      return i == 0 ? t : cascade.tree_count + tree.first_split - t + i - 1;
    };
    for (int i = 0; i < tree.split_count; ++i) {
      const haarness_split& from = cascade.splits[tree.first_split + i];
      Split& to = splits[place(i)];
      encode_feature(cascade.kind, from, geometry, to);
      for (int side = 0; side < 2; ++side) {
        const int child = side == 0 ? from.left : from.right;
        if (child > 0) {
          to.next[side] = place(child);
        } else {
          to.leaf[side] = cascade.leaves[tree.first_leaf - child];
        }
      }
    }
  }
  return splits;
}

std::vector<Stump> haar_stumps(const haarness_cascade& cascade, const haarness_stage& stage,
                               const Votes& votes, const Geometry& geometry) {
  std::vector<Stump> stumps;
  for (int i = 0; i < stage.tree_count; ++i) {
    const haarness_split& split = cascade.splits[stage.first_tree + i];
    stumps.push_back({distinct_corners(split, geometry), split.threshold, votes.of_stumps[i]});
  }
  return stumps;
}

// Puts as many of the first stages in the layout as it has room for, and every Haar stage but the
// last in chunks.
void encode_stumps(const haarness_cascade& cascade, const Geometry& geometry, Layout& layout,
                   Encoding& encoding) {
  const bool haar = cascade.kind == HAARNESS_HAAR;
  encoding.chunked_stages = haar ? cascade.stage_count - 1 : 0;
  int used_pairs = 0;
  int used_terms = 0;
  for (int index = 0; index < cascade.stage_count; ++index) {
    const haarness_stage& from = cascade.stages[index];
    Stage& stage = encoding.stages[index];
    const Votes votes = quantise(cascade, from);
    stage.fail_below = votes.fail_below;
    stage.pass_from = votes.pass_from;

    WideCode code;
    if (haar) {
      const std::vector<Stump> stumps = haar_stumps(cascade, from, votes, geometry);
      code = haar_code(cascade.splits + from.first_tree, stumps, geometry);
      stage.first_chunk = static_cast<int>(encoding.chunks.size()) - layout.first_chunk;
      stage.chunk_count = divide_up(from.tree_count, warp_size);
      for (int chunk = 0; chunk < stage.chunk_count; ++chunk) {
        const auto edge = [&](size_t i) {
          return stumps.begin() + i * stumps.size() / stage.chunk_count;
        };
        encoding.chunks.push_back(make_chunk({edge(chunk), edge(chunk + 1)}));
      }
      // A row of the bins costs about as much as a window does for each lane of a chunk in use.
      stage.least_fill = std::min(from.tree_count / stage.chunk_count, chunked_least_fill);
    } else {
      code = lbp_code(from, votes, std::span(encoding.splits).subspan(layout.first_split));
    }

    if (index == layout.wide_stage_count && index < max_wide_stages &&
        used_pairs + code.pairs.size() <= wide_pairs &&
        used_terms + code.terms.size() <= wide_terms &&
        std::ranges::all_of(code.terms, [](u32 term) { return term >> 16 == 0; })) {
      for (int& first : code.stage.first_pair) first += used_pairs;
      for (int& first : code.stage.first_term) first += used_terms;
      layout.wide_stages[layout.wide_stage_count++] = code.stage;
      for (const Pair& pair : code.pairs) layout.pairs[used_pairs++] = pair;
      for (const u32 term : code.terms) layout.terms[used_terms++] = term;
    }
  }
}

}  // namespace

Encoding encode(const haarness_cascade& cascade, const Tiling& tiling) {
  Encoding encoding;
  for (const haarness_stage& stage : sdk::stages_of(cascade)) {
    encoding.stages.push_back(
        {stage.first_tree, stage.tree_count, stage.threshold, pooled_least_fill, 0, 0, 0, 0});
  }
  const bool fast = std::ranges::all_of(
      tiling.steps, [&](const Geometry& geometry) { return has_fast_stumps(cascade, geometry); });
  for (const Geometry& geometry : tiling.steps) {
    Layout& layout = encoding.constants->layouts[geometry.step() - 1];
    layout.pitch = geometry.pitch();
    layout.odd_columns = geometry.odd_columns();
    layout.table_words = geometry.table_words();
    layout.tile_rows = geometry.tile_rows();
    layout.first_split = static_cast<int>(encoding.splits.size());
    layout.first_chunk = static_cast<int>(encoding.chunks.size());
    const haarness_rect inner{1, 1, cascade.window_width - 2, cascade.window_height - 2, 1};
    std::ranges::copy(geometry.corners(inner, false), layout.inner_corners);
    std::ranges::copy(encode_splits(cascade, geometry), std::back_inserter(encoding.splits));
    if (fast) encode_stumps(cascade, geometry, layout, encoding);
  }
  return encoding;
}

}  // namespace haarness::gpu
