// Prefix sums along a row. A scan is a long chain of shuffles, so it is done in the narrowest lanes
// that hold it and, where it can be, over pairs of pixels.
#pragma once

#include "kernels/streaming.hpp"
#include "simd/simd.hpp"

namespace haarness::cpu {

// The prefix sums of a step's pixels, or of their squares, in a few vectors. Unless they are
// `chained`, each vector's sums start from 0.
template <class Pixel, bool squared>
struct ScanStep {
  static constexpr int pixels = lanes<Pixel> / (sizeof(Pixel) == 1 && squared ? 2 : 1);
  static constexpr bool chained = sizeof(Pixel) * (squared ? 2 : 1) <= 2;

  HAARNESS_INLINE static auto of(const Pixel* row, int count) {
    if constexpr (std::is_same_v<Pixel, float>) {
      const auto [low, high] = widen(load(row, count));
      return Pair<F64>{prefix_sums(squared ? low * low : low),
                       prefix_sums(squared ? high * high : high)};
    } else if constexpr (sizeof(Pixel) == 1 && !squared) {
      const auto [even, odd] = split_bytes(load(row, count));
      return by_pairs(even + odd, odd);
    } else if constexpr (sizeof(Pixel) == 1) {
      const I16 v = load_widened(row, count);
      return by_halves(multiply_low(v, v));
    } else if constexpr (!squared) {
      return by_halves(as<I16>(load(row, count)));
    } else {
      const auto v = as<I16>(load(row, count));
      const Pair<I16> squares = interleave(multiply_low(v, v), multiply_high_unsigned(v, v));
      const Pair<I64> low = widen(as<I32>(squares[0]));
      const Pair<I64> high = widen(as<I32>(squares[1]));
      return std::array{prefix_sums(low[0]), prefix_sums(low[1]), prefix_sums(high[0]),
                        prefix_sums(high[1])};
    }
  }

  template <class V>
  HAARNESS_INLINE static auto by_pairs(V pair_sums, V odd) {
    const V at_odd = prefix_sums(pair_sums);
    return interleave_widened(at_odd - odd, at_odd);
  }

  HAARNESS_INLINE static auto by_halves(I16 terms) {
    const auto odd = as<I32>(as<Vector<uint32_t>>(terms) >> 16);
    return by_pairs((as<I32>(terms) & I32(0xFFFF)) + odd, odd);
  }
};

// Calls emit(x, count, sums) with the prefix sums of a row's pixels, or of their squares. A count
// may be more than a vector's lanes. `head` is as for for_each_step.
template <class T, bool squared, class Pixel, class Emit>
HAARNESS_INLINE void scan_row(const Pixel* pixels, int width, int head, const Emit& emit) {
  using Step = ScanStep<Pixel, squared>;
  Vector<T> carry = splat<T>(0);
  for_each_step<Step::pixels>(width, head, [&](int x, auto count) HAARNESS_INLINED {
    prefetch(pixels + x, 2048);
    const auto scans = Step::of(pixels + x, count);
    constexpr int parts = Step::pixels / lanes<T>;
    unrolled<parts>([&](auto part) HAARNESS_INLINED {
      Vector<T> sums;
      if constexpr (parts == std::tuple_size_v<std::remove_cvref_t<decltype(scans)>>) {
        sums = scans[part];
      } else {
        sums = widen(scans[part / 2])[part % 2];
      }
      if (part * lanes<T> < count) emit(x + part * lanes<T>, count - part * lanes<T>, carry + sums);
      if constexpr (!Step::chained || part == parts - 1) carry += broadcast_last(sums);
    });
  });
}

}  // namespace haarness::cpu
