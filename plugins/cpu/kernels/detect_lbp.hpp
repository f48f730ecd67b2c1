// LBP stumps of a Filter. A feature is three rows of three cells.
#pragma once

#include <span>

#include "detect/filter.hpp"
#include "simd/simd.hpp"

namespace haarness::cpu {

HAARNESS_INLINE I16 splat(Twice value) { return as<I16>(I32(static_cast<int32_t>(value.bits))); }

using CellRow = std::array<I16, 3>;

// Goes down a stump's columns, a row of cells at a time.
class CellWalker {
 public:
  HAARNESS_INLINE CellWalker(const int16_t* origin, const LbpStump& stump)
      : row_(origin + stump.top),
        cell_stride_(stump.cell_stride),
        columns_(stump.columns),
        above_(strips()) {}

  // The sums have their top bit flipped, so that they can be compared as signed.
  HAARNESS_INLINE CellRow next() {
    row_ += cell_stride_;
    const CellRow above = std::exchange(above_, strips());
    const auto cell = [&](int i) { return (above_[i] - above[i]) ^ splat<int16_t>(-32768); };
    return {cell(0), cell(1), cell(2)};
  }

 private:
  HAARNESS_INLINE CellRow strips() const {
    const I16 second = load(row_ + columns_[1]);
    const I16 third = load(row_ + columns_[2]);
    return {second - load(row_), third - second, load(row_ + columns_[3]) - third};
  }

  const int16_t* row_;
  size_t cell_stride_;
  std::array<int32_t, 4> columns_;
  CellRow above_;
};

HAARNESS_INLINE I16 add_lbp_gain(I16 sum, const CellRow& top, const CellRow& middle,
                                 const CellRow& bottom, const LbpStump& stump) {
  // Two chains, so that neither is long.
  const auto bits = [&](int highest, I16 a, I16 b, I16 c, I16 d) HAARNESS_INLINED {
    I16 codes = add_where(middle[1] > a, splat<int16_t>(0), splat<int16_t>(highest));
    codes = add_where(middle[1] > b, codes, splat<int16_t>(highest / 2));
    codes = add_where(middle[1] > c, codes, splat<int16_t>(highest / 4));
    return add_where(middle[1] > d, codes, splat<int16_t>(highest / 8));
  };
  const I16 codes = bits(128, top[0], top[1], top[2], middle[2]) +
                    bits(8, bottom[2], bottom[1], bottom[0], middle[0]);
  return add_where(in_subset(codes, stump.subset.data()), sum, splat(stump.gain));
}

HAARNESS_INLINE I16 add_lbp_gain(I16 sum, const int16_t* origin, const LbpStump& stump) {
  CellWalker cells(origin, stump);
  const CellRow top = cells.next();
  const CellRow middle = cells.next();
  return add_lbp_gain(sum, top, middle, cells.next(), stump);
}

// Adds a stump's gain for each vector of windows down a column. A window that lies one cell below
// another shares two of its rows of cells, so it needs 4 loads instead of 16. With a step of 2 and
// cells of odd height, the nearest lies two cells below, and shares one.
inline void add_lbp_gains_down(std::span<I16> sums, const int16_t* origin, int step,
                               int window_row_stride, const LbpStump& shared_stump) {
  const LbpStump stump = shared_stump;  // a copy, which the stores to `sums` cannot alias
  const bool by_one_cell = stump.cell_height % step == 0;
  const size_t period = by_one_cell ? stump.cell_height / step : stump.cell_height;
  for (size_t first = 0; first < std::min(period, sums.size()); ++first) {
    CellWalker cells(origin + first * window_row_stride, stump);
    CellRow top = cells.next();
    if (by_one_cell) {
      CellRow middle = cells.next();
      for (size_t row = first; row < sums.size(); row += period) {
        const CellRow bottom = cells.next();
        sums[row] = add_lbp_gain(sums[row], top, middle, bottom, stump);
        top = std::exchange(middle, bottom);
      }
    } else {
      for (size_t row = first; row < sums.size(); row += period) {
        const CellRow middle = cells.next();
        const CellRow bottom = cells.next();
        sums[row] = add_lbp_gain(sums[row], top, middle, bottom, stump);
        top = bottom;
      }
    }
  }
}

}  // namespace haarness::cpu
