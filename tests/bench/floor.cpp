#include "bench/floor.hpp"

#include <emmintrin.h>

namespace haarness::bench {
namespace {

using Line = int64_t __attribute__((vector_size(64)));

size_t line_count(const View& view) {
  return sdk::row_bytes(view.shape) * view.shape.height / sizeof(Line);
}

[[gnu::target_clones("avx512f", "avx2", "default")]] int64_t move_lines(
    std::span<const View> inputs, std::span<const MutableView> outputs, Moving way) {
  constexpr size_t lines_per_step = 16;
  const size_t steps = line_count(inputs[0]) / lines_per_step;
  if (steps == 0) return 0;
  size_t output_lines[8] = {};
  for (size_t i = 0; i < outputs.size(); ++i) output_lines[i] = line_count(outputs[i]) / steps;
  Line mix{};
  for (size_t step = 0; step < steps; ++step) {
    for (const View& input : inputs) {
      const Line* lines = static_cast<const Line*>(input.buffer.data) + step * lines_per_step;
      for (size_t i = 0; i < lines_per_step; ++i) mix ^= lines[i];
      if (way == Moving::plainly || step + 4 >= steps) continue;
      for (size_t i = 0; i < lines_per_step; ++i)
        __builtin_prefetch(lines + 4 * lines_per_step + i);
    }
    for (size_t index = 0; index < outputs.size(); ++index) {
      Line* lines = static_cast<Line*>(outputs[index].buffer.data) + step * output_lines[index];
      if (way == Moving::streaming) {
        auto* blocks = reinterpret_cast<__m128i*>(lines);
        for (size_t i = 0; i < 4 * output_lines[index]; ++i)
          _mm_stream_si128(blocks + i, _mm_set1_epi64x(mix[0]));
      } else {
        for (size_t i = 0; i < output_lines[index]; ++i) lines[i] = mix;
      }
    }
  }
  return mix[0] ^ mix[1] ^ mix[2] ^ mix[3] ^ mix[4] ^ mix[5] ^ mix[6] ^ mix[7];
}

}  // namespace

void move_bytes(std::span<const View> inputs, std::span<const MutableView> outputs, Moving way) {
  [[maybe_unused]] const volatile int64_t kept = move_lines(inputs, outputs, way);
}

}  // namespace haarness::bench
