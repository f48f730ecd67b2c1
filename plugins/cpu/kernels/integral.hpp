// An upright table's row is the row above plus the prefix sums of the pixels. So that bands can be
// made side by side, a first pass works out the row that each starts from.
#pragma once

#include <memory>

#include "kernels/diagonals.hpp"
#include "schedule.hpp"
#include "simd/simd.hpp"

namespace haarness::cpu {

// The terms of a row's prefix sums, a few vectors of them, each scanned on its own or, if
// `chained`, together. The scan is done in the narrowest lanes that hold it.
template <class Pixel, bool squared>
struct Scan {
  static constexpr int pixels = std::is_same_v<Pixel, float> ? lanes<float> : lanes<int16_t>;
  static constexpr bool chained = sizeof(Pixel) * (squared ? 2 : 1) <= 2;

  HAARNESS_INLINE static auto of(const Pixel* row, int count) {
    if constexpr (std::is_same_v<Pixel, float>) {
      const auto [low, high] = widen(load(row, count));
      return Pair<F64>{prefix_sums(squared ? low * low : low),
                       prefix_sums(squared ? high * high : high)};
    } else if constexpr (std::is_same_v<Pixel, uint8_t>) {
      const I16 v = load_widened(row, count);
      return squared ? together(widen(multiply_low(v, v))) : widen(prefix_sums(v));
    } else if constexpr (!squared) {
      return together(widen(as<I16>(load(row, count))));
    } else {
      const auto v = as<I16>(load(row, count));
      const Pair<I16> squares = interleave(multiply_low(v, v), multiply_high_unsigned(v, v));
      const Pair<I64> low = widen(as<I32>(squares[0]));
      const Pair<I64> high = widen(as<I32>(squares[1]));
      return std::array{prefix_sums(low[0]), prefix_sums(low[1]), prefix_sums(high[0]),
                        prefix_sums(high[1])};
    }
  }

  HAARNESS_INLINE static Pair<I32> together(const Pair<I32>& terms) {
    const I32 first = prefix_sums(terms[0]);
    return {first, prefix_sums(terms[1]) + broadcast_last(first)};
  }
};

// Calls emit(x, count, sums) with the prefix sums of a row's pixels, or of their squares.
template <class T, bool squared, class Pixel, class Emit>
HAARNESS_INLINE void scan_row(const Pixel* pixels, int width, const Emit& emit) {
  using Step = Scan<Pixel, squared>;
  Vector<T> carry = splat<T>(0);
  for_each_step<Step::pixels>(width, [&](int x, auto count) __attribute__((always_inline)) {
    const auto scans = Step::of(pixels + x, count);
    constexpr int parts = Step::pixels / lanes<T>;
    unrolled<parts>([&](auto part) __attribute__((always_inline)) {
      Vector<T> sums;
      if constexpr (parts == std::tuple_size_v<std::remove_cvref_t<decltype(scans)>>) {
        sums = scans[part];
      } else {
        sums = widen(scans[part / 2])[part % 2];
      }
      emit(x + part * lanes<T>, count - part * lanes<T>, carry + sums);
      if constexpr (!Step::chained || part == parts - 1) carry += broadcast_last(sums);
    });
  });
}

// One table of one node.
template <class Pixel>
class TableMaker {
 public:
  virtual ~TableMaker() = default;
  // The first pass, over every band but the last, and its finish. Needless with one band.
  virtual void measure(const sdk::Plane<const Pixel>& image, const Chunk& chunk) = 0;
  virtual void chain_bands() = 0;
  virtual void write(const sdk::Plane<const Pixel>& image, const Chunk& chunk,
                     const sdk::HostValues& values) = 0;
};

template <class Pixel, class T, bool squared>
class UprightMaker final : public TableMaker<Pixel> {
 public:
  UprightMaker(int value, int width, size_t band_count)
      : value_(value), starts_(band_count, AlignedVector<T>(width)) {}

  // Sums the band's columns, into the next band's start.
  void measure(const sdk::Plane<const Pixel>& image, const Chunk& chunk) override {
    AlignedVector<T>& start = starts_[chunk.band + 1];
    if (chunk.starts_band) std::ranges::fill(start, 0);
    T* __restrict columns = start.data();
    for (int y = chunk.rows.begin; y < chunk.rows.end; ++y) {
      const Pixel* pixels = image[y];
      for (int x = 0; x < image.width; ++x) {
        const std::conditional_t<std::is_integral_v<Pixel>, uint32_t, double> pixel = pixels[x];
        columns[x] += squared ? pixel * pixel : pixel;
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

  void write(const sdk::Plane<const Pixel>& image, const Chunk& chunk,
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

template <class Pixel, class T>
class TiltedMaker final : public TableMaker<Pixel> {
 public:
  TiltedMaker(int value, int width, std::span<const Rows> bands)
      : value_(value),
        prefixes_(bands.size(), AlignedVector<T>(static_cast<size_t>(width) + 3 * lanes<int16_t>)) {
    for (const Rows& band : bands) diagonals_.emplace_back(width, band.end - band.begin);
  }

  void measure(const sdk::Plane<const Pixel>& image, const Chunk& chunk) override {
    if (chunk.starts_band) diagonals_[chunk.band].clear();
    for (int y = chunk.rows.begin; y < chunk.rows.end; ++y) {
      add_row(image, y, chunk.band, [](int /*x*/, int /*count*/, Vector<T> /*entries*/) {});
    }
  }

  void chain_bands() override {
    diagonals_.back().clear();
    Diagonals<T>::chain(diagonals_);
  }

  void write(const sdk::Plane<const Pixel>& image, const Chunk& chunk,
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
  void add_row(const sdk::Plane<const Pixel>& image, int y, int band, const Emit& emit) {
    T* sums = prefixes_[band].data() + lanes<T>;
    scan_row<T, false>(image[y], image.width,
                       [=](int x, int /*count*/, Vector<T> v) { store(sums + x, v); });
    diagonals_[band].add_row(sums - 1, emit);
  }

  int value_;
  std::vector<AlignedVector<T>> prefixes_;
  std::vector<Diagonals<T>> diagonals_;
};

template <class Pixel>
std::unique_ptr<TableMaker<Pixel>> make_table_maker(const sdk::Node& node, int table,
                                                    std::span<const Rows> bands) {
  const int value = node.output(table);
  const int width = node.input_shape().width;
  const auto make = [&]<class T>(T) -> std::unique_ptr<TableMaker<Pixel>> {
    if (table == HAARNESS_TABLE_TILTED) {
      return std::make_unique<TiltedMaker<Pixel, T>>(value, width, bands);
    }
    return std::make_unique<UprightMaker<Pixel, T, false>>(value, width, bands.size());
  };
  if (table == HAARNESS_TABLE_SQUARES) {
    return std::make_unique<UprightMaker<Pixel, sdk::Sum<Pixel>, true>>(value, width, bands.size());
  }
  if constexpr (std::is_same_v<Pixel, uint8_t>) {
    if (node.output_shape(table).type == HAARNESS_I32) return make(int32_t{});
  }
  return make(sdk::Sum<Pixel>{});
}

template <class Pixel>
void plan_integral(const sdk::Node& node, Schedule& schedule) {
  const std::vector<Rows> bands = schedule.bands(node.input());
  const auto makers = std::make_shared<std::vector<std::unique_ptr<TableMaker<Pixel>>>>();
  for (int table = 0; table < HAARNESS_TABLE_COUNT; ++table) {
    if (node.output(table) == HAARNESS_ABSENT) continue;
    makers->push_back(make_table_maker<Pixel>(node, table, bands));
  }
  sdk::HostValues& values = schedule.values();
  if (const int last_band = static_cast<int>(bands.size()) - 1; last_band > 0) {
    schedule.add_row_pass(node.input(), [=, &values](const Chunk& chunk) {
      if (chunk.band == last_band) return;
      const auto image = values.plane<const Pixel>(node.input());
      for (const auto& maker : *makers) maker->measure(image, chunk);
    });
    schedule.add_finish([=] {
      for (const auto& maker : *makers) maker->chain_bands();
    });
  }
  schedule.add_row_pass(node.input(), [=, &values](const Chunk& chunk) {
    const auto image = values.plane<const Pixel>(node.input());
    for (const auto& maker : *makers) maker->write(image, chunk, values);
  });
}

}  // namespace haarness::cpu
