#include "detect/geometry.hpp"

#include <algorithm>

namespace haarness::gpu {
namespace {

// Taller tiles share more of their tables and fill their bins more evenly, but a compute unit needs
// several groups to have work while some wait at barriers.
constexpr int groups_per_unit = 4;
constexpr int max_tile_rows = 128;
constexpr int min_tile_rows = 8;
// search_tiles's own arrays, and what a driver keeps for itself.
constexpr size_t fixed_local_bytes = batch_windows * 12 + 512 + 1024;

size_t local_bytes(const Geometry& geometry, bool local_tables) {
  return geometry.windows_bytes() + (local_tables ? geometry.tables_bytes() : 0);
}

}  // namespace

Geometry::Geometry(const haarness_cascade& cascade, int step, int tile_rows)
    : step_(step),
      tile_rows_(tile_rows),
      entries_(round_up((warp_size - 1) * step + cascade.window_width + 1, 4)),
      window_height_(cascade.window_height),
      table_count_(cascade.facts & HAARNESS_HAS_TILTED ? 2 : 1),
      has_norms_(cascade.kind == HAARNESS_HAAR) {}

size_t Geometry::windows_bytes() const {
  const int windows = tile_rows_ * warp_size;
  return sizeof(u32) * (std::max(windows, 2 * batch_windows) + (has_norms_ ? windows : 0));
}

u32 Geometry::offset(int x, int y) const {
  return sizeof(u32) * (y * pitch() + x / step_ + x % step_ * odd_columns());
}

std::array<u32, 4> Geometry::corners(const haarness_rect& rect, bool tilted) const {
  const auto [x, y, w, h, weight] = rect;
  if (!tilted) return {offset(x, y), offset(x + w, y), offset(x, y + h), offset(x + w, y + h)};
  const u32 table = sizeof(u32) * table_words();
  return {table + offset(x, y), table + offset(x - h, y + h), table + offset(x + w, y + w),
          table + offset(x + w - h, y + w + h)};
}

Tiling choose_tiling(const haarness_cascade& cascade, const Traits& traits) {
  const auto fits = [&](int step, int rows, bool local_tables, size_t bytes) {
    return local_bytes({cascade, step, rows}, local_tables) + fixed_local_bytes <= bytes;
  };
  const bool local_tables = fits(2, min_tile_rows, true, traits.local_bytes);
  size_t budget = traits.local_bytes;
  for (int groups = groups_per_unit; groups > 1; --groups) {
    const size_t share = std::min(traits.local_bytes, traits.unit_local_bytes / groups);
    if (!fits(2, min_tile_rows, local_tables, share)) continue;
    budget = share;
    break;
  }
  const auto tallest = [&](int step) {
    const double safe_rows = max_unit_splits / (warp_size * cascade.split_count);
    int rows = static_cast<int>(std::clamp<double>(safe_rows, 1, max_tile_rows));
    while (rows > 1 && !fits(step, rows, local_tables, budget)) --rows;
    return Geometry(cascade, step, rows);
  };
  const std::array steps{tallest(1), tallest(2)};
  return {steps, local_tables,
          std::max(local_bytes(steps[0], local_tables), local_bytes(steps[1], local_tables))};
}

}  // namespace haarness::gpu
