#pragma once

#include <haarness/ops.h>

#include "detect/layout.hpp"
#include "simd/simd.hpp"

namespace haarness::cpu {

// The table entries of scattered windows, transposed so that each window has a lane of its own.
// A stage then reads whole aligned vectors, in which no lane is idle.
class Patch {
 public:
  static Layout layout(const haarness_cascade& cascade) {
    const int row_stride = (cascade.window_width + 1) * lanes<int16_t>;
    return {.column_stride = lanes<int16_t>,
            .row_stride = row_stride,
            .tilted_table = row_stride * (cascade.window_height + 1)};
  }

  // What `pack` costs, in loads.
  static double cost(const haarness_cascade& cascade) {
    return 1.5 * lanes<int16_t> * divide_up(cascade.window_width + 1, strip_entries) *
           (cascade.window_height + 1) * table_count(cascade);
  }

  explicit Patch(const haarness_cascade& cascade)
      : cascade_(cascade),
        layout_(layout(cascade)),
        entries_(static_cast<size_t>(layout_.tilted_table) * table_count(cascade)) {}

  const int16_t* entries() const { return entries_.data(); }

  // `origins` has an offset into `tables` for each lane.
  void pack(const int16_t* tables, const Layout& from, const int32_t* origins) {
    static constexpr auto by_count = []<int... i>(std::integer_sequence<int, i...>) {
      return std::array{&Patch::pack_columns<i + 1>...};
    }(std::make_integer_sequence<int, strip_entries>());
    const int step = from.odd_columns != 0 ? 2 : 1;
    for (int table = 0; table < table_count(cascade_); ++table) {
      for (int parity = 0; parity < step; ++parity) {
        for (int x = parity; x <= cascade_.window_width; x += strip_entries * step) {
          const int count = std::min(strip_entries, (cascade_.window_width - x) / step + 1);
          (this->*by_count[count - 1])(tables + from.at(x, 0, table != 0), from.row_stride, origins,
                                       &entries_[layout_.at(x, 0, table != 0)], step);
        }
      }
    }
  }

 private:
  static constexpr int strip_entries = 16;

  static int table_count(const haarness_cascade& cascade) {
    return (cascade.facts & HAARNESS_HAS_TILTED) != 0 ? 2 : 1;
  }

  // Loads eight vectors, and transposes the 8 x 8 entries in each of their blocks.
  HAARNESS_INLINE static std::array<I16, 8> transpose_blocks(const int16_t* from,
                                                             const int32_t* origins, int half) {
    std::array<Pair<I16>, 4> twos;
    unrolled<4>([&](int i) HAARNESS_INLINED {
      twos[i] = interleave_in_blocks<int16_t>(load_strips(from, origins + 2 * i, half),
                                              load_strips(from, origins + 2 * i + 1, half));
    });
    std::array<I16, 8> columns;
    unrolled<8>([&](auto column) HAARNESS_INLINED {
      const auto four = [&](int first) {
        return interleave_in_blocks<int32_t>(twos[first][column / 4],
                                             twos[first + 1][column / 4])[column / 2 % 2];
      };
      columns[column] = interleave_in_blocks<int64_t>(four(0), four(2))[column % 2];
    });
    return columns;
  }

  // Packs the first `count` entries of a strip, in every row.
  template <int count>
  void pack_columns(const int16_t* from, int from_stride, const int32_t* origins, int16_t* to,
                    int step) const {
    const int to_stride = layout_.row_stride;
    for (int rows = cascade_.window_height + 1; rows > 0; --rows) {
      const std::array<I16, 8> first = transpose_blocks(from, origins, 0);
      const std::array<I16, 8> second = transpose_blocks(from, origins, 1);
      unrolled<std::min(count, 8)>([&](auto column) HAARNESS_INLINED {
        const Pair<I16> columns = sort_blocks(first[column], second[column]);
        store(to + column * step * lanes<int16_t>, columns[0]);
        if constexpr (column + 8 < count)
          store(to + (column + 8) * step * lanes<int16_t>, columns[1]);
      });
      from += from_stride;
      to += to_stride;
    }
  }

  const haarness_cascade& cascade_;
  Layout layout_;
  AlignedVector<int16_t> entries_;
};

}  // namespace haarness::cpu
