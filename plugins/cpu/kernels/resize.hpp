// Fixed-point bilinear resizing. Nothing is rounded between the two axes, so their order is free:
// blending the two source rows first is a plain vector pass, and leaves one gather for each pixel.
#pragma once

#include <haarness/sdk/resize_taps.hpp>

#include <memory>

#include "kernels/blocks.hpp"
#include "simd/simd.hpp"

namespace haarness::cpu {

// Threads can share one, each with its own scratch.
class Resizer {
 public:
  Resizer(const haarness_shape& from, int width, int height)
      : width_(width), height_(height), same_size_(from.width == width && from.height == height) {
    if (same_size_) return;
    const int padded = round_up(width, lanes<uint8_t>);
    indices_.resize(padded);
    weights_.resize(2 * static_cast<size_t>(padded));
    int stride = 0;
    for (int x = 0; x < padded; ++x) {
      const sdk::Tap tap = sdk::resize_tap(std::min(x, width - 1), from.width, width);
      if (x > 0) stride = std::max(stride, tap.index - indices_[x - 1]);
      indices_[x] = tap.index;
      weights_[2 * static_cast<size_t>(x)] = static_cast<int16_t>(256 - tap.weight);
      weights_[2 * static_cast<size_t>(x) + 1] = static_cast<int16_t>(tap.weight);
    }
    if (PairPicker::reach == 0 || stride > PairPicker::reach) return;
    for (int x = 0; x < padded; x += lanes<int32_t>) pickers_.emplace_back(&indices_[x]);
  }

  static AlignedVector<int16_t> make_scratch(int source_width) {
    return AlignedVector<int16_t>(static_cast<size_t>(source_width) + 3 * lanes<int16_t>);
  }

  void resize_row(const Image& source, int y, uint8_t* row, int16_t* scratch) const {
    if (same_size_) {
      std::memcpy(row, source[y], width_);
      return;
    }
    blend_rows(source, sdk::resize_tap(y, source.height, height_), scratch);
    // The source rarely fits the second-level cache, and this pass leaves memory idle.
    const uint8_t* next = source[sdk::resize_tap(y + 1, source.height, height_).index];
    for (int x = 0; x < source.width; x += 64) {
      prefetch(next, x);
      prefetch(next, x + source.stride_bytes);
    }
    if (pickers_.empty()) {
      const int32_t* indices = indices_.data();
      blend_columns(row, [=](int x) { return gather_pairs(scratch, indices + x); });
    } else {
      const PairPicker* pickers = pickers_.data();
      blend_columns(row, [=](unsigned x) { return pickers[x / lanes<int32_t>](scratch); });
    }
  }

 private:
  // A blend takes all 16 bits. It is stored less 32768, since pairs are multiplied as signed.
  static void blend_rows(const Image& source, sdk::Tap tap, int16_t* blends) {
    const uint8_t* upper = source[tap.index];
    const uint8_t* lower = source[tap.index + (tap.weight != 0 ? 1 : 0)];
    const I16 upper_weight = splat<int16_t>(256 - tap.weight);
    const I16 lower_weight = splat<int16_t>(tap.weight);
    for_each_step<lanes<int16_t>>(source.width, [&](int x, auto count) {
      const I16 blend = multiply_low(load_widened(upper + x, count), upper_weight) +
                        multiply_low(load_widened(lower + x, count), lower_weight);
      store(blends + x, blend ^ splat<int16_t>(-32768));
    });
  }

  template <class PairsAt>
  void blend_columns(uint8_t* row, const PairsAt& pairs_at) const {
    const int16_t* weights = weights_.data();
    // The pixels come out less 128, from the offset of the blends.
    const auto pixels_at = [&](int x) {
      const I16 pair_weights = load(weights + 2 * static_cast<size_t>(x));
      return (multiply_add_pairs(pairs_at(x), pair_weights) + I32(32768)) >> 16;
    };
    constexpr int quarter = lanes<int32_t>;
    for_each_step<lanes<uint8_t>>(width_, [&](int x, auto count) {
      const U8 pixels = narrow(pixels_at(x), pixels_at(x + quarter), pixels_at(x + 2 * quarter),
                               pixels_at(x + 3 * quarter));
      store(row + x, count, pixels ^ splat<uint8_t>(128));
    });
  }

  int width_, height_;
  bool same_size_;
  AlignedVector<int32_t> indices_;
  AlignedVector<int16_t> weights_;
  std::vector<PairPicker> pickers_;  // empty where the taps are too far apart
};

inline void plan_resize(const sdk::Node& node, Schedule& schedule) {
  const haarness_shape& to = node.output_shape();
  const auto resizer = std::make_shared<const Resizer>(node.input_shape(), to.width, to.height);
  const auto scratch = std::make_shared<std::vector<AlignedVector<int16_t>>>(
      schedule.bands(node.output()).size(), Resizer::make_scratch(node.input_shape().width));
  schedule.add_row_pass(node.output(), [=, &values = schedule.values()](const Chunk& chunk) {
    const Image source = values.plane<const uint8_t>(node.input());
    const auto result = values.plane<uint8_t>(node.output());
    for (int y = chunk.rows.begin; y < chunk.rows.end; ++y) {
      resizer->resize_row(source, y, result[y], (*scratch)[chunk.band].data());
    }
  });
}

}  // namespace haarness::cpu
