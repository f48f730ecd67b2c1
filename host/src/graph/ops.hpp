// Adds the built-in ops to a graph, with the output shapes that haarness/ops.h prescribes.
#pragma once

#include <haarness/ops.h>

#include <array>
#include <memory>
#include <vector>

#include "cascade/search.hpp"
#include "graph/graph.hpp"

namespace haarness {

// Indexed by HAARNESS_TABLE_*.
template <class T>
using PerTable = std::array<T, HAARNESS_TABLE_COUNT>;

// Each function throws a usage error, which does not name the op, for an input of the wrong type or
// size and for options out of range. An optional value that is not there is HAARNESS_ABSENT.

using Region = haarness_region;

inline constexpr int max_cells = 1 << 20;
inline constexpr int64_t max_histogram_counts = 1 << 24;

// Throws a usage error unless each cell has a pixel, and there are at most max_cells.
void check_grid(Size image, Size grid);

PerTable<ValueId> add_integral(Graph& graph, ValueId image, const PerTable<bool>& wanted);
ValueId add_box_sums(Graph& graph, ValueId table, std::vector<Region> regions);

struct Feature {
  Size window;
  std::vector<haarness_rect> rects;
  bool tilted = false;
  bool normalize = false;
  int step = 1;
  std::vector<std::array<int32_t, 2>> origins = {};  // x and y; if there are none, a whole map

  PerTable<bool> tables() const { return {!tilted || normalize, normalize, tilted}; }
};
// `tables` holds at least those that the feature names.
ValueId add_feature(Graph& graph, const PerTable<ValueId>& tables, const Feature& feature);

struct Binning {
  // The range is [low, high). For U8, the op always counts all 256 levels.
  int bins = 256;
  int64_t low = 0;
  int64_t high = 256;
  int channels = 1;
  std::vector<Region> regions = {};  // if there are none, the whole image
  ValueId mask = HAARNESS_ABSENT;
};
ValueId add_histogram(Graph& graph, ValueId image, const Binning& binning = {});
ValueId add_equalize(Graph& graph, ValueId image);
// The options mean what OpenCV's do.
ValueId add_clahe(Graph& graph, ValueId image, double clip_limit, Size grid);

struct Reduction {
  uint32_t wanted = HAARNESS_WANT_SUM | HAARNESS_WANT_SQUARES | HAARNESS_WANT_EXTREMES;
  Size grid = {1, 1};
  double low = 0;  // any two numbers; both are included
  double high = 0;
  ValueId mask = HAARNESS_ABSENT;
  ValueId other = HAARNESS_ABSENT;
};
ValueId add_stats(Graph& graph, ValueId image, const Reduction& reduction = {});
// The row sums, and the column sums.
std::array<ValueId, 2> add_projections(Graph& graph, ValueId image, bool rows, bool columns);

ValueId add_resize(Graph& graph, ValueId image, Size size);
// The search must have been made for the image's size.
ValueId add_detect(Graph& graph, ValueId image, const std::shared_ptr<const Search>& search);

}  // namespace haarness
