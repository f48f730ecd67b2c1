// The sum, mean and variance of rectangles.
#pragma once

#include <haarness/stats.hpp>

#include <span>
#include <vector>

#include "graph/graph.hpp"
#include "results/value.hpp"

namespace haarness {

// In row order, and cut as the `stats` op cuts them.
std::vector<Region> grid_cells(Size image, Size grid);

class BoundRegions {
 public:
  // Both add the ops. Cells do not overlap, so one pass over the image serves them, with no tables.
  BoundRegions(Graph& graph, ValueId image, Size grid);
  BoundRegions(Graph& graph, ValueId image, std::span<const Region> regions);

  std::vector<RegionStats> read(std::span<const Value> values) const;

 private:
  Shape image_{};
  std::vector<Region> regions_;
  ValueId cells_ = HAARNESS_ABSENT;
  ValueId sums_ = HAARNESS_ABSENT;
  ValueId squares_ = HAARNESS_ABSENT;
};

}  // namespace haarness
