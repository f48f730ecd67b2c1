// An upright table's row is the row above plus the prefix sums of the pixels. So that bands can be
// made side by side, a first pass works out the row that each starts from.
#pragma once

#include <memory>

#include "kernels/diagonals.hpp"
#include "schedule.hpp"
#include "simd/simd.hpp"

namespace haarness::cpu {

// Calls emit(x, count, sums) with the prefix sums of a row's pixels, or of their squares. Each
// vector is scanned in the narrowest lanes that hold it, and widened to T afterwards.
template <class T, bool squared, class Emit>
HAARNESS_INLINE void scan_row(const uint8_t* pixels, int width, const Emit& emit) {
  Vector<T> carry = splat<T>(0);
  for_each_step<lanes<int16_t>>(width, [&](int x, auto count) __attribute__((always_inline)) {
    const I16 v = load_widened(pixels + x, count);
    Pair<I32> halves = widen(squared ? multiply_low(v, v) : prefix_sums(v));
    if constexpr (squared) {
      halves[0] = prefix_sums(halves[0]);
      halves[1] = prefix_sums(halves[1]) + broadcast_last(halves[0]);
    }
    constexpr int parts = lanes<int16_t> / lanes<T>;
    const Vector<T> before = carry;
    unrolled<parts>([&](auto part) __attribute__((always_inline)) {
      Vector<T> sums;
      if constexpr (parts == 2) {
        sums = halves[part];
      } else {
        sums = widen(halves[part / 2])[part % 2];
      }
      if constexpr (part == parts - 1) carry += broadcast_last(sums);
      emit(x + part * lanes<T>, count - part * lanes<T>, before + sums);
    });
  });
}

// One table of one node.
class TableMaker {
 public:
  virtual ~TableMaker() = default;
  // The first pass, over every band but the last, and its finish. Needless with one band.
  virtual void measure(const sdk::Plane<const uint8_t>& image, const Chunk& chunk) = 0;
  virtual void chain_bands() = 0;
  virtual void write(const sdk::Plane<const uint8_t>& image, const Chunk& chunk,
                     const sdk::HostValues& values) = 0;
};

template <class T, bool squared>
class UprightMaker final : public TableMaker {
 public:
  UprightMaker(int value, int width, size_t band_count)
      : value_(value), starts_(band_count, AlignedVector<T>(width)) {}

  // Sums the band's columns, into the next band's start.
  void measure(const sdk::Plane<const uint8_t>& image, const Chunk& chunk) override {
    AlignedVector<T>& start = starts_[chunk.band + 1];
    if (chunk.starts_band) std::ranges::fill(start, 0);
    T* __restrict columns = start.data();
    for (int y = chunk.rows.begin; y < chunk.rows.end; ++y) {
      const uint8_t* pixels = image[y];
      for (int x = 0; x < image.width; ++x) {
        columns[x] += static_cast<uint16_t>(squared ? pixels[x] * pixels[x] : pixels[x]);
      }
    }
  }

  void chain_bands() override {
    for (size_t band = 1; band < starts_.size(); ++band) {
      T sum = 0;
      for (size_t x = 0; x < starts_[band].size(); ++x) {
        sum += starts_[band][x];
        starts_[band][x] = starts_[band - 1][x] + sum;
      }
    }
  }

  void write(const sdk::Plane<const uint8_t>& image, const Chunk& chunk,
             const sdk::HostValues& values) override {
    const sdk::Plane<T> table = values.plane<T>(value_);
    if (chunk.rows.begin == 0) std::fill_n(table[0], table.width, 0);
    const T* above = chunk.starts_band ? starts_[chunk.band].data() : table[chunk.rows.begin] + 1;
    for (int y = chunk.rows.begin; y < chunk.rows.end; ++y) {
      table[y + 1][0] = 0;
      T* row = table[y + 1] + 1;
      scan_row<T, squared>(image[y], image.width, [=](int x, int count, Vector<T> sums) {
        store(row + x, count, load(above + x, count) + sums);
      });
      above = row;
    }
  }

 private:
  int value_;
  std::vector<AlignedVector<T>> starts_;  // the table's row above each band, less its first entry
};

template <class T>
class TiltedMaker final : public TableMaker {
 public:
  TiltedMaker(int value, int width, std::span<const Rows> bands)
      : value_(value),
        prefixes_(bands.size(), AlignedVector<T>(static_cast<size_t>(width) + 3 * lanes<int16_t>)) {
    for (const Rows& band : bands) diagonals_.emplace_back(width, band.end - band.begin);
  }

  void measure(const sdk::Plane<const uint8_t>& image, const Chunk& chunk) override {
    if (chunk.starts_band) diagonals_[chunk.band].clear();
    for (int y = chunk.rows.begin; y < chunk.rows.end; ++y) {
      add_row(image, y, chunk.band, [](int /*x*/, int /*count*/, Vector<T> /*entries*/) {});
    }
  }

  void chain_bands() override {
    diagonals_.back().clear();
    Diagonals<T>::chain(diagonals_);
  }

  void write(const sdk::Plane<const uint8_t>& image, const Chunk& chunk,
             const sdk::HostValues& values) override {
    const sdk::Plane<T> table = values.plane<T>(value_);
    if (chunk.rows.begin == 0) {
      std::fill_n(table[0], table.width, 0);
      diagonals_[0].clear();
    }
    for (int y = chunk.rows.begin; y < chunk.rows.end; ++y) {
      add_row(image, y, chunk.band, [row = table[y + 1]](int x, int count, Vector<T> entries) {
        store(row + x, count, entries);
      });
    }
  }

 private:
  template <class Emit>
  void add_row(const sdk::Plane<const uint8_t>& image, int y, int band, const Emit& emit) {
    T* sums = prefixes_[band].data() + lanes<T>;
    scan_row<T, false>(image[y], image.width,
                       [=](int x, int /*count*/, Vector<T> v) { store(sums + x, v); });
    diagonals_[band].add_row(sums - 1, emit);
  }

  int value_;
  std::vector<AlignedVector<T>> prefixes_;
  std::vector<Diagonals<T>> diagonals_;
};

template <class T>
std::unique_ptr<TableMaker> make_table_maker(const sdk::Node& node, int table,
                                             std::span<const Rows> bands) {
  const int value = node.output(table);
  const int width = node.input_shape().width;
  if (table == HAARNESS_TABLE_TILTED) return std::make_unique<TiltedMaker<T>>(value, width, bands);
  if (table == HAARNESS_TABLE_SUM) {
    return std::make_unique<UprightMaker<T, false>>(value, width, bands.size());
  }
  return std::make_unique<UprightMaker<int64_t, true>>(value, width, bands.size());
}

inline void plan_integral(const sdk::Node& node, Schedule& schedule) {
  const std::vector<Rows> bands = schedule.bands(node.input());
  const auto makers = std::make_shared<std::vector<std::unique_ptr<TableMaker>>>();
  for (int table = 0; table < HAARNESS_TABLE_COUNT; ++table) {
    if (node.output(table) == HAARNESS_ABSENT) continue;
    makers->push_back(node.output_shape(table).type == HAARNESS_I32
                          ? make_table_maker<int32_t>(node, table, bands)
                          : make_table_maker<int64_t>(node, table, bands));
  }
  sdk::HostValues& values = schedule.values();
  if (const int last_band = static_cast<int>(bands.size()) - 1; last_band > 0) {
    schedule.add_row_pass(node.input(), [=, &values](const Chunk& chunk) {
      if (chunk.band == last_band) return;
      const auto image = values.plane<const uint8_t>(node.input());
      for (const auto& maker : *makers) maker->measure(image, chunk);
    });
    schedule.add_finish([=] {
      for (const auto& maker : *makers) maker->chain_bands();
    });
  }
  schedule.add_row_pass(node.input(), [=, &values](const Chunk& chunk) {
    const auto image = values.plane<const uint8_t>(node.input());
    for (const auto& maker : *makers) maker->write(image, chunk, values);
  });
}

}  // namespace haarness::cpu
