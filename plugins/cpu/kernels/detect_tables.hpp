#pragma once

#include <haarness/ops.h>

#include "detect/layout.hpp"
#include "kernels/diagonals.hpp"
#include "kernels/resize.hpp"

namespace haarness::cpu {

// Whole rows of one level's windows: the unit of work for a thread.
struct Band {
  int level;
  int first_row;
  int rows;
};

// Bounds over all the bands of a search.
struct BandLimits {
  int image_width = 0;
  int level_width = 0;
  int pixel_rows = 0;
  size_t squares = 0;
};

// One band's tables, made straight from the image in one pass: a row is resized, added to the
// tables, and forgotten. Only differences of entries are used, so the tables start from 0.
class BandTables {
 public:
  // All levels share one row stride, so that a corner's offset does not depend on the level.
  static Layout layout(const haarness_cascade& cascade, int level_width, int step) {
    const int half = half_row(level_width);
    const int tables = (cascade.facts & HAARNESS_HAS_TILTED) != 0 ? 2 : 1;
    // An odd number of cache lines spreads a column over all the cache's sets.
    return {.odd_columns = step == 2 ? half : 0,
            .row_stride = 2 * half * tables + line_entries,
            .tilted_table = 2 * half};
  }

  static int squares_stride(const haarness_level& level) {
    return round_up(level.columns, line_entries);
  }

  BandTables(const haarness_cascade& cascade, const BandLimits& limits)
      : cascade_(cascade),
        half_(half_row(limits.level_width)),
        row_stride_(layout(cascade, limits.level_width, 1).row_stride),
        // One more row than the band's, and then room for loads that run past the last window.
        entries_((limits.pixel_rows + size_t{1}) * row_stride_ + line_entries),
        blends_(Resizer::make_scratch(limits.image_width)),
        pixels_(2 * static_cast<size_t>(half_) * (is_haar() ? cascade.window_height : 1)),
        squares_(is_haar() ? limits.squares : 0),
        column_squares_(is_haar() ? 4 * static_cast<size_t>(half_) + line_entries : 0),
        prefixes_(has_tilted() ? 2 * (half_ + line_entries) : 0),
        diagonals_(has_tilted() ? limits.level_width : 0, has_tilted() ? limits.pixel_rows : 0) {}

  const int16_t* entries() const { return entries_.data(); }
  size_t entry_count() const { return entries_.size(); }
  // Haar only: as ExactCascade::normalize takes them, from this window on.
  const int32_t* squares(int column, int row) const {
    return squares_.data() + (is_haar() ? row * squares_stride_ + column : 0);
  }

  void build(const Image& image, const Resizer& resizer, const haarness_level& level,
             const Band& band) {
    level.step == 2 ? build<2>(image, resizer, level, band) : build<1>(image, resizer, level, band);
  }

 private:
  static constexpr int line_entries = 32;

  static int half_row(int level_width) { return round_up(level_width / 2 + 1, line_entries); }
  bool is_haar() const { return cascade_.kind == HAARNESS_HAAR; }
  bool has_tilted() const { return (cascade_.facts & HAARNESS_HAS_TILTED) != 0; }
  uint8_t* pixel_row(int index) { return &pixels_[2 * static_cast<size_t>(half_) * index]; }

  template <int step>
  void build(const Image& image, const Resizer& resizer, const haarness_level& level,
             const Band& band) {
    // Haar keeps the rows that are in the column sums, in a ring, after a row that adds nothing.
    const int inner_height = cascade_.window_height - 2;
    const auto ring = [&](int y) {
      return pixel_row(!is_haar() || y < 0 ? 0 : 1 + y % (inner_height + 1));
    };
    std::fill_n(pixel_row(0), 2 * half_, 128);
    std::ranges::fill(column_squares_, 0);
    if (has_tilted()) diagonals_.restart(level.width);
    squares_stride_ = squares_stride(level);

    const int pairs = level.width / 2 + 1;
    for (int y = 0; y < (band.rows - 1) * step + cascade_.window_height; ++y) {
      uint8_t* pixels = ring(y);
      resizer.resize_row(image, band.first_row * step + y, pixels, blends_.data());
      int16_t* row = &entries_[(y + size_t{1}) * row_stride_];
      if (has_tilted()) {
        add_sums<step, true>(pixels, pairs, row);
        add_tilted<step>(pairs, row + 2 * half_);
      } else {
        add_sums<step, false>(pixels, pairs, row);
      }
      if (!is_haar()) continue;
      const int top = y - inner_height;
      slide_squares(pixels, ring(top), pairs);
      if (top >= 0 && top % step == 0 && top / step < band.rows) {
        write_squares<step>(pairs, level.columns, &squares_[top / step * squares_stride_]);
      }
    }
  }

  // One scan of the pairs' sums gives the prefix sums at both even and odd columns.
  template <int step, bool keep_prefixes>
  void add_sums(const uint8_t* pixels, int pairs, int16_t* row) {
    const int16_t* above = row - row_stride_;
    int16_t* prefixes = keep_prefixes ? &prefixes_[line_entries] : nullptr;
    const int second = step == 2 ? half_ : lanes<int16_t>;
    I16 carry = splat<int16_t>(0);
    for (ptrdiff_t i = 0; i < pairs; i += lanes<int16_t>) {
      const auto [even, odd] = split_bytes(load(pixels + 2 * i));
      const I16 scan = prefix_sums(even + odd);
      const I16 at_odd = carry + scan - odd;
      const Pair<I16> apart{at_odd - even, at_odd};
      const Pair<I16> in_order = interleave(apart[0], apart[1]);
      carry += broadcast_last(scan);
      const Pair<I16>& sums = step == 2 ? apart : in_order;
      const ptrdiff_t x = step == 2 ? i : 2 * i;
      store(row + x, load(above + x) + sums[0]);
      store(row + x + second, load(above + x + second) + sums[1]);
      if constexpr (keep_prefixes) {
        store(prefixes + 2 * i, in_order[0]);
        store(prefixes + 2 * i + lanes<int16_t>, in_order[1]);
      }
    }
  }

  template <int step>
  void add_tilted(int pairs, int16_t* row) {
    // With a step of 2, the row is made in order in the scratch that resizing has done with.
    int16_t* in_order = step == 2 ? blends_.data() : row;
    diagonals_.add_row(&prefixes_[line_entries], 0,
                       [=](int x, int /*count*/, I16 entries) { store(in_order + x, entries); });
    for (ptrdiff_t i = 0; step == 2 && i < pairs; i += lanes<int16_t>) {
      const auto first = as<I32>(load(in_order + 2 * i));
      const auto second = as<I32>(load(in_order + 2 * i + lanes<int16_t>));
      store(row + i, narrow((first << 16) >> 16, (second << 16) >> 16));
      store(row + half_ + i, narrow(first >> 16, second >> 16));
    }
  }

  // column_squares_ has four parts: the sums of (pixel - 128)^2 down each pair of columns and down
  // each even column, and then their prefix sums at even and at odd columns.
  void slide_squares(const uint8_t* entering, const uint8_t* leaving, int pairs) {
    int32_t* both = column_squares_.data();
    int32_t* even = both + half_;
    for (ptrdiff_t i = 0; i < pairs; i += lanes<int32_t>) {
      const I16 in = load_widened(entering + 2 * i);
      const I16 out = load_widened(leaving + 2 * i);
      const I16 difference = in - out;
      const I16 sum = in + out - splat<int16_t>(256);
      store(both + i, load(both + i) + multiply_add_pairs(difference, sum));
      store(even + i, load(even + i) + multiply_add_pairs(difference & as<I16>(I32(0xFFFF)), sum));
    }
  }

  template <int step>
  void write_squares(int pairs, int columns, int32_t* squares) {
    const int32_t* both = column_squares_.data();
    const int32_t* even = both + half_;
    int32_t* at_even = column_squares_.data() + 2 * half_;
    int32_t* at_odd = at_even + half_;
    I32 carry(0);
    for (int i = 0; i < pairs; i += lanes<int32_t>) {
      const I32 scan = prefix_sums(load(both + i));
      const I32 before = carry + scan - load(both + i);
      store(at_even + i, before);
      store(at_odd + i, before + load(even + i));
      carry += broadcast_last(scan);
    }
    const int width = cascade_.window_width;
    const auto inner = [&](int x, ptrdiff_t i) {
      const auto at = [&](int edge) {
        return load((edge % 2 == 0 ? at_even : at_odd) + edge / 2 + i);
      };
      return at(x + width - 1) - at(x + 1);
    };
    for (ptrdiff_t i = 0; i * (2 / step) < columns; i += lanes<int32_t>) {
      if constexpr (step == 2) {
        store(squares + i, inner(0, i));
      } else {
        const Pair<I32> in_order = interleave(inner(0, i), inner(1, i));
        store(squares + 2 * i, in_order[0]);
        store(squares + 2 * i + lanes<int32_t>, in_order[1]);
      }
    }
  }

  const haarness_cascade& cascade_;
  int half_;
  int row_stride_;
  int squares_stride_ = 0;
  AlignedVector<int16_t> entries_;
  AlignedVector<int16_t> blends_;
  AlignedVector<uint8_t> pixels_;
  AlignedVector<int32_t> squares_;
  AlignedVector<int32_t> column_squares_;
  AlignedVector<int16_t> prefixes_;
  Diagonals<int16_t> diagonals_;
};

}  // namespace haarness::cpu
