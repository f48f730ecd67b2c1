#include "bench/floor.hpp"

namespace haarness::bench {
namespace {

using Line = int64_t __attribute__((vector_size(64)));

size_t line_count(const View& view) {
  return sdk::row_bytes(view.shape) * view.shape.height / sizeof(Line);
}

[[gnu::target_clones("avx512f", "avx2", "default")]] int64_t move_lines(
    std::span<const View> inputs, std::span<const MutableView> outputs) {
  constexpr size_t lines_per_step = 16;
  const size_t steps = line_count(inputs[0]) / lines_per_step;
  size_t output_lines[8] = {};
  for (size_t i = 0; i < outputs.size(); ++i) output_lines[i] = line_count(outputs[i]) / steps;
  Line mix{};
  for (size_t step = 0; step < steps; ++step) {
    for (const View& input : inputs) {
      const Line* lines = static_cast<const Line*>(input.buffer.data) + step * lines_per_step;
      for (size_t i = 0; i < lines_per_step; ++i) mix ^= lines[i];
    }
    for (size_t index = 0; index < outputs.size(); ++index) {
      Line* lines = static_cast<Line*>(outputs[index].buffer.data) + step * output_lines[index];
      for (size_t i = 0; i < output_lines[index]; ++i) lines[i] = mix;
    }
  }
  return mix[0] ^ mix[1] ^ mix[2] ^ mix[3] ^ mix[4] ^ mix[5] ^ mix[6] ^ mix[7];
}

}  // namespace

void move_bytes(std::span<const View> inputs, std::span<const MutableView> outputs) {
  [[maybe_unused]] const volatile int64_t kept = move_lines(inputs, outputs);
}

}  // namespace haarness::bench
