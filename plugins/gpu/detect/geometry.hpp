// The size of a tile, and the layout of its tables.
#pragma once

#include <haarness/ops.h>

#include <array>

#include "arguments.hpp"
#include "device.hpp"

namespace haarness::gpu {

// For one step between windows. kernels/detect_tables.cl describes the layout.
class Geometry {
 public:
  Geometry(const haarness_cascade& cascade, int step, int tile_rows);

  int step() const { return step_; }
  int tile_rows() const { return tile_rows_; }
  int pitch() const { return entries_ + 1; }
  int odd_columns() const { return step_ == 2 ? entries_ / 2 : 0; }
  int table_words() const { return pitch() * ((tile_rows_ - 1) * step_ + window_height_ + 1); }
  size_t tables_bytes() const { return sizeof(u32) * table_words() * table_count_; }
  // Of the bins and the norms.
  size_t windows_bytes() const;

  // Bytes from a window's entry to that of its point (x, y).
  u32 offset(int x, int y) const;
  // Those that a box's sum adds, subtracts, subtracts and adds.
  std::array<u32, 4> corners(const haarness_rect& rect, bool tilted) const;

 private:
  int step_;
  int tile_rows_;
  int entries_;  // of a row
  int window_height_;
  int table_count_;
  bool has_norms_;
};

struct Tiling {
  std::array<Geometry, 2> steps;
  bool local_tables;  // otherwise the window is too large, and they are in global memory
  size_t local_bytes;
};

// The splits that one compute unit may be asked to decide in one launch, were every window to reach
// every split. It keeps a launch well short of a display watchdog's limit.
inline constexpr double max_unit_splits = 1 << 27;

Tiling choose_tiling(const haarness_cascade& cascade, const Traits& traits);

}  // namespace haarness::gpu
