// The primitives of simd.hpp, in SSE2.
#pragma once

#include <emmintrin.h>

#include "simd/emulated.hpp"
#include "simd/vectors.hpp"

namespace haarness::cpu {

HAARNESS_INLINE void stream(void* address, U8 v) {
  _mm_stream_si128(static_cast<__m128i*>(address), v);
}

HAARNESS_INLINE I16 load_widened(const uint8_t* bytes) {
  return _mm_unpacklo_epi8(_mm_loadu_si64(bytes), _mm_setzero_si128());
}
HAARNESS_INLINE Pair<I16> interleave(I16 a, I16 b) {
  return {_mm_unpacklo_epi16(a, b), _mm_unpackhi_epi16(a, b)};
}
HAARNESS_INLINE Pair<I32> interleave(I32 a, I32 b) {
  return {_mm_unpacklo_epi32(a, b), _mm_unpackhi_epi32(a, b)};
}
HAARNESS_INLINE Pair<I32> widen(I16 v) {
  const Pair<I16> halves = interleave(v, I16(int16_t{0}));
  return {as<I32>(halves[0]), as<I32>(halves[1])};
}
HAARNESS_INLINE Pair<I64> widen(I32 v) {
  const Pair<I32> halves = interleave(v, I32(0));
  return {as<I64>(halves[0]), as<I64>(halves[1])};
}
HAARNESS_INLINE Pair<F64> widen(F32 v) {
  return {_mm_cvtps_pd(v), _mm_cvtps_pd(_mm_movehl_ps(v, v))};
}
HAARNESS_INLINE I16 narrow(I32 a, I32 b) { return _mm_packs_epi32(a, b); }
HAARNESS_INLINE U8 narrow(I32 a, I32 b, I32 c, I32 d) {
  return _mm_packs_epi16(narrow(a, b), narrow(c, d));
}

HAARNESS_INLINE I16 multiply_low(I16 a, I16 b) { return _mm_mullo_epi16(a, b); }
HAARNESS_INLINE I16 multiply_high(I16 a, I16 b) { return _mm_mulhi_epi16(a, b); }
HAARNESS_INLINE I16 multiply_high_unsigned(I16 a, I16 b) { return _mm_mulhi_epu16(a, b); }
HAARNESS_INLINE I64 multiply_even(I32 a, I32 b) {
  // Read as unsigned, a negative factor is 2^32 too large.
  const I32 excess = ((a >> 31) & b) + ((b >> 31) & a);
  return _mm_sub_epi64(_mm_mul_epu32(a, b), _mm_slli_epi64(excess, 32));
}
HAARNESS_INLINE I32 multiply_add_pairs(I16 a, I16 b) { return _mm_madd_epi16(a, b); }
HAARNESS_INLINE I64 sum_octets(U8 v) { return _mm_sad_epu8(v, _mm_setzero_si128()); }

HAARNESS_INLINE I16 prefix_sums(I16 v) {
  v += _mm_slli_si128(v, 2);
  v += _mm_slli_si128(v, 4);
  return v += _mm_slli_si128(v, 8);
}
HAARNESS_INLINE I32 prefix_sums(I32 v) {
  v += _mm_slli_si128(v, 4);
  return v += _mm_slli_si128(v, 8);
}
template <class V>
  requires(V::size == lanes<int64_t>)
HAARNESS_INLINE V prefix_sums(V v) {
  return v + as<V>(I64(_mm_slli_si128(as<I64>(v), 8)));
}
HAARNESS_INLINE I16 broadcast_last(I16 v) {
  return _mm_shuffle_epi32(_mm_shufflehi_epi16(v, 0xFF), 0xFF);
}
HAARNESS_INLINE I32 broadcast_last(I32 v) { return _mm_shuffle_epi32(v, 0xFF); }
HAARNESS_INLINE I64 broadcast_last(I64 v) { return _mm_shuffle_epi32(v, 0xEE); }

HAARNESS_INLINE Bits to_bits(Mask16 mask) {
  return _mm_movemask_epi8(_mm_packs_epi16(mask, _mm_setzero_si128()));
}
HAARNESS_INLINE Mask16 from_bits(Bits bits) {
  const __m128i each = _mm_setr_epi16(1, 2, 4, 8, 16, 32, 64, 128);
  return _mm_cmpeq_epi16(_mm_and_si128(_mm_set1_epi16(static_cast<int16_t>(bits)), each), each);
}
HAARNESS_INLINE Mask16 less(const Pair<F32>& values, F32 limit) {
  return _mm_packs_epi32(_mm_castps_si128(_mm_cmplt_ps(values[0], limit)),
                         _mm_castps_si128(_mm_cmplt_ps(values[1], limit)));
}
HAARNESS_INLINE I16 add_where(Mask16 mask, I16 sum, I16 term) { return sum + (term & mask.data); }
HAARNESS_INLINE F64 add_where(Bits bits, F64 sum, F64 term) {
  const __m128i each = _mm_setr_epi32(1, 1, 2, 2);
  const __m128i mask =
      _mm_cmpeq_epi32(_mm_and_si128(_mm_set1_epi32(static_cast<int>(bits)), each), each);
  return sum + F64(_mm_and_pd(term, _mm_castsi128_pd(mask)));
}

HAARNESS_INLINE Mask16 in_subset(I16 codes, const uint32_t* subset) {
  std::array<int16_t, lanes<int16_t>> each;
  codes.store_unaligned(each.data());
  Bits bits = 0;
  for (int lane = lanes<int16_t> - 1; lane >= 0; --lane) {
    const unsigned code = each[lane];
    bits = 2 * bits + (subset[code / 32] >> (code % 32) & 1U);
  }
  return from_bits(bits);
}

HAARNESS_INLINE I16 load_strips(const int16_t* base, const int32_t* offsets, int half) {
  return I16::load_unaligned(base + offsets[0] + 8 * half);
}
HAARNESS_INLINE Pair<I16> sort_blocks(I16 a, I16 b) { return {a, b}; }
template <class Unit>
HAARNESS_INLINE Pair<I16> interleave_in_blocks(I16 a, I16 b) {
  if constexpr (sizeof(Unit) == 2) return {_mm_unpacklo_epi16(a, b), _mm_unpackhi_epi16(a, b)};
  if constexpr (sizeof(Unit) == 4) return {_mm_unpacklo_epi32(a, b), _mm_unpackhi_epi32(a, b)};
  return {_mm_unpacklo_epi64(a, b), _mm_unpackhi_epi64(a, b)};
}

struct PairPicker {
  static constexpr int reach = 0;  // without a byte shuffle, it never beats gather_pairs
  explicit PairPicker(const int32_t* /*indices*/) {}
  I16 operator()(const int16_t* /*row*/) const { __builtin_unreachable(); }
};

using ByteTable = ScalarByteTable;

}  // namespace haarness::cpu
