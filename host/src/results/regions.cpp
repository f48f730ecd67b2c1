#include "results/regions.hpp"

#include "core/error.hpp"
#include "graph/stats.hpp"
#include "results/features.hpp"

namespace haarness {

std::vector<Region> grid_cells(Size image, Size grid) {
  check_grid(image, grid);
  std::vector<Region> cells;
  for (int row = 0; row < grid.height; ++row) {
    const int top = sdk::cell_start(row, grid.height, image.height);
    const int bottom = sdk::cell_start(row + 1, grid.height, image.height);
    for (int column = 0; column < grid.width; ++column) {
      const int left = sdk::cell_start(column, grid.width, image.width);
      const int right = sdk::cell_start(column + 1, grid.width, image.width);
      cells.push_back({left, top, right - left, bottom - top});
    }
  }
  return cells;
}

BoundRegions::BoundRegions(Graph& graph, ValueId image, Size grid)
    : image_(graph.values[image].shape),
      regions_(grid_cells({image_.width, image_.height}, grid)),
      cells_(add_stats(graph, image, {static_cast<uint32_t>(Want::deviation), grid})) {
  graph.export_value(cells_);
}

BoundRegions::BoundRegions(Graph& graph, ValueId image, std::span<const Region> regions)
    : regions_(regions.begin(), regions.end()) {
  const PerTable<ValueId> tables = share_tables(graph, image, {true, true, false});
  sums_ = add_box_sums(graph, tables[HAARNESS_TABLE_SUM], regions_);
  squares_ = add_box_sums(graph, tables[HAARNESS_TABLE_SQUARES], regions_);
  graph.export_value(sums_);
  graph.export_value(squares_);
}

std::vector<RegionStats> BoundRegions::read(std::span<const Value> values) const {
  std::vector<RegionStats> results;
  results.reserve(regions_.size());
  for (int index = 0; const Region& region : regions_) {
    Stats stats;
    if (cells_ != HAARNESS_ABSENT) {
      stats = read_stats(values[cells_].array, image_, Want::deviation, index);
    } else {
      stats.count = int64_t{region.width} * region.height;
      stats.sum = read_total(values[sums_].array, index);
      stats.sum_squares = read_total(values[squares_].array, index);
      derive_moments(stats);
    }
    results.push_back({stats.sum, region, stats.mean, stats.variance});
    ++index;
  }
  return results;
}

}  // namespace haarness
