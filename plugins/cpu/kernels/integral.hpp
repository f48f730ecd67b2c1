// An upright table's row is the row above plus the prefix sums of the pixels. So that bands can be
// made side by side, a first pass works out the row that each starts from.
#pragma once

#include <memory>

#include "kernels/diagonals.hpp"
#include "kernels/row_scan.hpp"
#include "schedule.hpp"
#include "simd/simd.hpp"

namespace haarness::cpu {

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
  UprightMaker(int value, int width, size_t band_count, bool streams)
      : value_(value), streams_(streams), starts_(band_count, AlignedVector<T>(width)) {}

  // Sums the band's columns, into the next band's start.
  void measure(const sdk::Plane<const Pixel>& image, const Chunk& chunk) override {
    AlignedVector<T>& start = starts_[chunk.band + 1];
    if (chunk.starts_band) std::ranges::fill(start, 0);
    for_each_step<8>(chunk.rows.end - chunk.rows.begin, [&](int first, auto count) {
      if constexpr (std::is_same_v<decltype(count), int>) {
        for (int y = first; y < first + count; ++y)
          add_rows<1>(image, chunk.rows.begin + y, start.data());
      } else {
        add_rows<count>(image, chunk.rows.begin + first, start.data());
      }
    });
  }

  void chain_bands() override {
    // Streaming leaves each band's last row in its start.
    std::ranges::fill(starts_[0], 0);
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
    T* running = starts_[chunk.band].data();
    if (chunk.rows.begin == 0) std::fill_n(table[0], table.width, 0);
    if (chunk.rows.begin == 0 && streams_) std::fill_n(running, image.width, 0);
    const T* above = chunk.starts_band ? running : table[chunk.rows.begin] + 1;
    for (int y = chunk.rows.begin; y < chunk.rows.end; ++y) {
      table[y + 1][0] = 0;
      T* row = table[y + 1] + 1;
      if (streams_) {
        scan_row<T, squared>(image[y], image.width, to_alignment(row),
                             [=](int x, int count, Vector<T> sums) {
                               const Vector<T> entries = load(running + x, count) + sums;
                               store(running + x, count, entries);
                               stream(row + x, count, entries);
                             });
      } else {
        scan_row<T, squared>(image[y], image.width, 0, [=](int x, int count, Vector<T> sums) {
          store(row + x, count, load(above + x, count) + sums);
        });
      }
      above = row;
    }
  }

 private:
  // The rows are first added in lanes no wider than they need.
  template <int rows>
  static void add_rows(const sdk::Plane<const Pixel>& image, int y, T* columns) {
    using Small = std::conditional_t<sizeof(Pixel) == 1 && !squared, uint16_t, uint32_t>;
    using Part = std::conditional_t<sizeof(Pixel) * (squared ? 2 : 1) <= 2, Small, sdk::Sum<Pixel>>;
    std::array<const Pixel*, rows> row;
    unrolled<rows>([&](int i) { row[i] = image[y + i]; });
    const int width = image.width;
#pragma omp simd
    for (int x = 0; x < width; ++x) {
      Part part = 0;
#pragma GCC unroll 8
      for (int i = 0; i < rows; ++i) part += squared ? Part(row[i][x]) * row[i][x] : row[i][x];
      columns[x] += part;
    }
  }

  int value_;
  bool streams_;
  std::vector<AlignedVector<T>> starts_;  // the table's row above each band, less its first entry
};

template <class Pixel, class T>
class TiltedMaker final : public TableMaker<Pixel> {
 public:
  TiltedMaker(int value, int width, std::span<const Rows> bands, bool streams)
      : value_(value),
        streams_(streams),
        prefixes_(bands.size(), AlignedVector<T>(static_cast<size_t>(width) + 3 * lanes<int16_t>)) {
    for (const Rows& band : bands) diagonals_.emplace_back(width, band.end - band.begin);
  }

  void measure(const sdk::Plane<const Pixel>& image, const Chunk& chunk) override {
    if (chunk.starts_band) diagonals_[chunk.band].clear();
    for (int y = chunk.rows.begin; y < chunk.rows.end; ++y) {
      diagonals_[chunk.band].add_row(scan(image, y, chunk.band, nullptr), 0,
                                     [](int /*x*/, int /*count*/, Vector<T> /*entries*/) {});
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
      T* row = table[y + 1];
      diagonals_[chunk.band].add_row(
          scan(image, y, chunk.band, streams_ ? nullptr : row), streams_ ? to_alignment(row) : 0,
          [row, streams = streams_](int x, int count, Vector<T> entries) {
            streams ? stream(row + x, count, entries) : store(row + x, count, entries);
          });
    }
  }

 private:
  // Returns a row's prefix sums. Meanwhile memory is idle, so the table's row is fetched, if given.
  const T* scan(const sdk::Plane<const Pixel>& image, int y, int band, const T* table_row) {
    T* sums = prefixes_[band].data() + lanes<T>;
    const T* wanted = table_row != nullptr ? table_row : sums;
    scan_row<T, false>(image[y], image.width, 0, [=](int x, int /*count*/, Vector<T> v) {
      store(sums + x, v);
      prefetch(wanted + x, 0);
    });
    return sums - 1;
  }

  int value_;
  bool streams_;
  std::vector<AlignedVector<T>> prefixes_;
  std::vector<Diagonals<T>> diagonals_;
};

template <class Pixel>
std::unique_ptr<TableMaker<Pixel>> make_table_maker(const sdk::Node& node, int table,
                                                    std::span<const Rows> bands, bool streams) {
  const int value = node.output(table);
  const int width = node.input_shape().width;
  const auto make = [&]<class T>(T) -> std::unique_ptr<TableMaker<Pixel>> {
    if (table == HAARNESS_TABLE_TILTED) {
      return std::make_unique<TiltedMaker<Pixel, T>>(value, width, bands, streams);
    }
    return std::make_unique<UprightMaker<Pixel, T, false>>(value, width, bands.size(), streams);
  };
  if (table == HAARNESS_TABLE_SQUARES) {
    return std::make_unique<UprightMaker<Pixel, sdk::Sum<Pixel>, true>>(value, width, bands.size(),
                                                                        streams);
  }
  if constexpr (std::is_same_v<Pixel, uint8_t>) {
    if (node.output_shape(table).type == HAARNESS_I32) return make(int32_t{});
  }
  return make(sdk::Sum<Pixel>{});
}

template <class Pixel>
void plan_integral(const sdk::Node& node, Schedule& schedule) {
  const std::vector<Rows> bands = schedule.bands(node.input());
  const bool streams = is_worth_streaming(node);
  const auto makers = std::make_shared<std::vector<std::unique_ptr<TableMaker<Pixel>>>>();
  for (int table = 0; table < HAARNESS_TABLE_COUNT; ++table) {
    if (node.output(table) == HAARNESS_ABSENT) continue;
    makers->push_back(make_table_maker<Pixel>(node, table, bands, streams));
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
    if (streams) end_streaming();
  });
}

}  // namespace haarness::cpu
