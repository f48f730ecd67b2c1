// What the kernels need beyond xsimd. Each instruction set's file defines these primitives; integer
// arithmetic wraps, and a "block" is 16 bytes of a vector.
//
//   load_first_bytes(p, n, fill)  n bytes, fewer than a vector, and then those of `fill`
//   store_first_bytes(p, n, v)    stores only those
//   stream(p, v)                  an aligned store that bypasses the cache
//   load_widened(p)               bytes, as 16-bit lanes
//   widen(v)                      unsigned or F32 lanes, as a pair of vectors of twice the width
//   narrow(a, b), (a, b, c, d)    32-bit lanes in order, saturated to signed 16 or 8 bits
//   interleave(a, b)              a0 b0 a1 b1 ...
//   interleave_widened(a, b)      the same, widened; optional
//   multiply_low, multiply_high   the halves of a signed 16-bit product
//   multiply_high_unsigned
//   multiply_even(a, b)           the 64-bit products of the even signed 32-bit lanes
//   multiply_add_pairs(a, b)      a0 * b0 + a1 * b1, ...
//   sum_octets(v)                 the sum of each eight bytes
//   prefix_sums(v)                v0, v0 + v1, ...
//   broadcast_last(v)
//   to_bits(mask)
//   less(pair, limit)             compares 32-bit lanes, and gives a mask for 16-bit ones
//   choose(mask, set, clear)
//   add_where(mask, sum, term)    also with Bits, for F64
//   store_chosen(p, v, bits)      stores those lanes in a row, and returns their end; it may write
//                                 a whole vector
//   in_subset(codes, words)       whether each code, 0 to 255, has its bit set in eight words
//   load_strips(base, offsets, h) half h of the two-block strips at base + offsets[0], [8], ...
//   sort_blocks(a, b)             the even blocks of the two, and the odd ones
//   interleave_in_blocks<U>(a, b) interleaves units of U within each block
//   PairPicker(indices)(row)      as gather_pairs, for indices that rise by at most `reach` each;
//                                 reads up to two vectors past the last
//   ByteTable(table).map(from, n, to)
//   VectorByteCounter             if it is available(): add(bytes, n), then flush(counts) adds to
//   256
#pragma once

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <utility>
#include <vector>

#if defined(__AVX512BW__)
#include "simd/avx512.hpp"
#include "simd/avx512_byte_counter.hpp"
#elif defined(__AVX2__)
#include "simd/avx2.hpp"
#else
#include "simd/sse2.hpp"
#endif

namespace haarness::cpu {

template <class T>
using AlignedVector = std::vector<T, xsimd::aligned_allocator<T, 64>>;

constexpr int divide_up(int dividend, int divisor) { return (dividend - 1) / divisor + 1; }
constexpr int round_up(int value, int unit) { return divide_up(value, unit) * unit; }

template <class T>
HAARNESS_INLINE Vector<T> load(const T* elements) {
  return Vector<T>::load_unaligned(elements);
}
template <class T>
HAARNESS_INLINE void store(T* elements, Vector<T> v) {
  v.store_unaligned(elements);
}
template <class T>
HAARNESS_INLINE Vector<T> splat(int64_t value) {
  return Vector<T>(static_cast<T>(value));
}

// These touch only the first `count` elements, which may be any number.
template <class T>
HAARNESS_INLINE Vector<T> load(const T* elements, int count, T fill = 0) {
  if (count >= lanes<T>) return load(elements);
  return as<Vector<T>>(load_first_bytes(reinterpret_cast<const uint8_t*>(elements),
                                        std::max(count, 0) * sizeof(T), as<U8>(Vector<T>(fill))));
}
template <class T>
HAARNESS_INLINE void store(T* elements, int count, Vector<T> v) {
  if (count >= lanes<T>) return store(elements, v);
  store_first_bytes(reinterpret_cast<uint8_t*>(elements), std::max(count, 0) * sizeof(T),
                    as<U8>(v));
}
HAARNESS_INLINE I16 load_widened(const uint8_t* bytes, int count) {
  if (count >= lanes<int16_t>) return load_widened(bytes);
  std::array<uint8_t, lanes<uint8_t>> padded;
  store(padded.data(), load(bytes, count));
  return load_widened(padded.data());
}

// The one way to handle tails: calls body(first, count) for each `step` elements, with a count
// that the compiler knows, and once more for what is left.
template <int step, class Body>
HAARNESS_INLINE void for_each_step(int total, const Body& body) {
  int first = 0;
  for (; first <= total - step; first += step) body(first, std::integral_constant<int, step>());
  if (first < total) body(first, total - first);
}

// The same, after a call for the first `head` elements, which are fewer than `step`.
template <int step, class Body>
HAARNESS_INLINE void for_each_step(int total, int head, const Body& body) {
  // Head and tail share one call, so that the body is compiled only twice.
  for (int first = 0, part = std::min(head, total); first < total; part = total - first) {
    if (part > 0) body(first, part);
    for (first += part; first <= total - step; first += step) {
      body(first, std::integral_constant<int, step>());
    }
  }
}

// Calls body(0) ... body(count - 1), each with a constant.
template <int count, class Body>
HAARNESS_INLINE void unrolled(const Body& body) {
  [&]<int... i>(std::integer_sequence<int, i...>) HAARNESS_INLINED {
    (body(std::integral_constant<int, i>()), ...);
  }(std::make_integer_sequence<int, count>());
}

template <class T>
HAARNESS_INLINE std::array<T, lanes<T>> lanes_of(Vector<T> v) {
  std::array<T, lanes<T>> each;
  store(each.data(), v);
  return each;
}

template <class T>
HAARNESS_INLINE T sum_of_lanes(Vector<T> v) {
  T sum = 0;
  for (const T lane : lanes_of(v)) sum += lane;
  return sum;
}

HAARNESS_INLINE F64 broadcast_last(F64 v) { return as<F64>(broadcast_last(as<I64>(v))); }

template <class V>
HAARNESS_INLINE auto interleave_widened(V a, V b) {
  const Pair<V> halves = interleave(a, b);
  const auto low = widen(halves[0]);
  const auto high = widen(halves[1]);
  return std::array{low[0], low[1], high[0], high[1]};
}

// The address may lie outside any array.
HAARNESS_INLINE void prefetch(const void* base, size_t bytes_ahead) {
  const uintptr_t address = reinterpret_cast<uintptr_t>(base) + bytes_ahead;
  __builtin_prefetch(std::bit_cast<const void*>(address));
}

// Saturates to 0..255.
HAARNESS_INLINE U8 narrow_unsigned(const std::array<I32, 4>& v) {
  const I32 middle(128);
  return narrow(v[0] - middle, v[1] - middle, v[2] - middle, v[3] - middle) ^ splat<uint8_t>(128);
}

// The even bytes and the odd ones.
HAARNESS_INLINE Pair<I16> split_bytes(U8 v) {
  return {as<I16>(v) & splat<int16_t>(255), as<I16>(as<U16>(v) >> 8)};
}

// row[indices[i]] and the sample after it, for each 32-bit lane i.
HAARNESS_INLINE I16 gather_pairs(const int16_t* row, const int32_t* indices) {
  I32::register_type result{};
  auto pairs = reinterpret_cast<int32_t __attribute__((vector_size(sizeof result)))>(result);
  unrolled<lanes<int32_t>>([&](int lane) {
    int32_t pair = 0;
    std::memcpy(&pair, row + indices[lane], sizeof pair);
    pairs[lane] = pair;
  });
  return reinterpret_cast<I16::register_type>(pairs);
}

}  // namespace haarness::cpu
