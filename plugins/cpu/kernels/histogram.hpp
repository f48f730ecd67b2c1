// `histogram`, and `equalize`, which starts with one.
#pragma once

#include <cmath>
#include <limits>
#include <memory>

#include "kernels/runs.hpp"
#include "simd/simd.hpp"

namespace haarness::cpu {

using Counts = std::array<int32_t, 256>;

// Neighbouring pixels are often equal, and each increment of one counter waits for the last. So
// they take turns among several tables.
class alignas(64) LevelCounter {
 public:
  void clear() { tables_ = {}; }

  void add(const uint8_t* pixels, int count) {
    int x = 0;
    for (; x <= count - table_count; x += table_count) {
      unrolled<table_count>([&](int table) { ++tables_[table][pixels[x + table]]; });
    }
    for (; x < count; ++x) ++tables_[x % table_count][pixels[x]];
  }

  void add_to(Counts& counts) const {
    for (const auto& table : tables_) {
      for (size_t level = 0; level < counts.size(); ++level) counts[level] += table[level];
    }
  }

 private:
  static constexpr int table_count = 8;
  // The padding keeps equal levels of different tables from lying 4096 bytes apart, where the
  // processor takes a load to depend on the other's store.
  std::array<std::array<int32_t, 256 + 16>, table_count> tables_{};
};

// Adds the pass that counts an image's levels, and hands them to `use`.
template <class Use>
void plan_counting(int image, Schedule& schedule, const Use& use) {
  const auto bands = std::make_shared<std::vector<LevelCounter>>(schedule.bands(image).size());
  schedule.add_row_pass(image, [=, &values = schedule.values()](const Chunk& chunk) {
    LevelCounter& counter = (*bands)[chunk.band];
    if (chunk.starts_band) counter.clear();
    for_each_run(values.plane<const uint8_t>(image), chunk.rows, std::numeric_limits<int>::max(),
                 [&](const uint8_t* pixels, int count, int /*at*/) { counter.add(pixels, count); });
  });
  schedule.add_finish([=] {
    Counts counts{};
    for (LevelCounter& band : *bands) band.add_to(counts);
    use(counts);
  });
}

inline void plan_histogram(const sdk::Node& node, Schedule& schedule) {
  plan_counting(node.input(), schedule, [node, &values = schedule.values()](const Counts& counts) {
    std::ranges::copy(counts, values.plane<int32_t>(node.output())[0]);
  });
}

inline std::array<uint8_t, 256> equalizing_table(const Counts& counts, int pixel_count) {
  std::array<uint8_t, 256> table{};
  const auto darkest = std::ranges::find_if(counts, [](int n) { return n != 0; }) - counts.begin();
  if (counts[darkest] == pixel_count) {
    table[darkest] = darkest;
    return table;
  }
  const float scale = 255.F / static_cast<float>(pixel_count - counts[darkest]);
  int sum = 0;
  for (size_t level = darkest + 1; level < counts.size(); ++level) {
    sum += counts[level];
    table[level] = _mm_cvtss_si32(_mm_set_ss(static_cast<float>(sum) * scale));
  }
  return table;
}

inline void plan_equalize(const sdk::Node& node, Schedule& schedule) {
  const auto table = std::make_shared<std::array<uint8_t, 256>>();
  const auto pixel_count = static_cast<int>(sdk::element_count(node.input_shape()));
  plan_counting(node.input(), schedule,
                [=](const Counts& counts) { *table = equalizing_table(counts, pixel_count); });
  schedule.add_row_pass(node.input(), [=, &values = schedule.values()](const Chunk& chunk) {
    const auto image = values.plane<const uint8_t>(node.input());
    const auto result = values.plane<uint8_t>(node.output());
    const ByteTable levels(table->data());
    for (int y = chunk.rows.begin; y < chunk.rows.end; ++y) {
      levels.map(image[y], image.width, result[y]);
    }
  });
}

}  // namespace haarness::cpu
