#pragma once

#include "kernels/histogram.hpp"

namespace haarness::cpu {

using LevelCounts = std::array<int32_t, 256>;
using LevelTable = std::array<uint8_t, 256>;

// Each level's running count, times 255 / total in f32, rounded.
inline LevelTable cumulative_levels(const LevelCounts& counts, int total) {
  const F32 scale(255.F / static_cast<float>(total));
  LevelTable table;
  I32 carry(0);
  for (size_t level = 0; level < counts.size(); level += lanes<uint8_t>) {
    std::array<I32, 4> parts;
    unrolled<4>([&](int part) {
      const I32 sums = carry + prefix_sums(load(&counts[level + part * lanes<int32_t>]));
      carry = broadcast_last(sums);
      parts[part] = xsimd::nearbyint_as_int(xsimd::to_float(sums) * scale);
    });
    store(&table[level], narrow_unsigned(parts));
  }
  return table;
}

inline void plan_equalize(const sdk::Node& node, Schedule& schedule) {
  struct State {
    haarness_region whole;
    haarness_histogram_params params{sizeof params, 256, 0, 256, 1, 1, &whole};
    LevelCounts counts{};
    LevelTable table{};
  };
  const haarness_shape& shape = node.input_shape();
  const auto state = std::make_shared<State>(whole_rows({0, shape.height}, shape.width));
  plan_counting<uint8_t, uint8_t>(node.input(), HAARNESS_ABSENT, state->params, schedule, [=] {
    return sdk::Plane<int32_t>({HAARNESS_I32, 256, 1}, {HAARNESS_HOST, state->counts.data(), 0, 0});
  });
  schedule.add_finish([=, pixels = shape.width * shape.height] {
    int32_t* darkest = std::ranges::find_if(state->counts, [](int count) { return count != 0; });
    if (const int brighter = pixels - std::exchange(*darkest, 0); brighter > 0) {
      state->table = cumulative_levels(state->counts, brighter);
    } else {
      state->table.fill(darkest - state->counts.data());
    }
  });
  schedule.add_row_pass(node.input(), [=, &values = schedule.values()](const Chunk& chunk) {
    const Image image = values.plane<const uint8_t>(node.input());
    const auto result = values.plane<uint8_t>(node.output());
    const ByteTable levels(state->table.data());
    for_each_block(whole_rows(chunk.rows, image.width), is_gapless(image) && is_gapless(result),
                   INT32_MAX, [&](const haarness_region& block) {
                     for (int y = block.y; y < block.y + block.height; ++y) {
                       levels.map(image[y], block.width, result[y]);
                     }
                   });
  });
}

}  // namespace haarness::cpu
