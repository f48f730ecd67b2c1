// The primitives of simd.hpp, in AVX2.
#pragma once

#include <immintrin.h>

#include "simd/emulated.hpp"
#include "simd/vectors.hpp"

namespace haarness::cpu {

HAARNESS_INLINE __m128i load_block(const void* address) {
  return _mm_loadu_si128(static_cast<const __m128i*>(address));
}
HAARNESS_INLINE __m128i upper_block(__m256i v) { return _mm256_extracti128_si256(v, 1); }

HAARNESS_INLINE void stream(void* address, U8 v) {
  _mm256_stream_si256(static_cast<__m256i*>(address), v);
}

HAARNESS_INLINE I16 load_widened(const uint8_t* bytes) {
  return _mm256_cvtepu8_epi16(load_block(bytes));
}
template <class V>
HAARNESS_INLINE Pair<V> interleave_blocks(__m256i a, __m256i b) {
  return {_mm256_permute2x128_si256(a, b, 0x20), _mm256_permute2x128_si256(a, b, 0x31)};
}
HAARNESS_INLINE Pair<I16> interleave(I16 a, I16 b) {
  return interleave_blocks<I16>(_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b));
}
HAARNESS_INLINE Pair<I32> interleave(I32 a, I32 b) {
  return interleave_blocks<I32>(_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
}
HAARNESS_INLINE Pair<I32> widen(I16 v) {
  return {_mm256_cvtepu16_epi32(_mm256_castsi256_si128(v)), _mm256_cvtepu16_epi32(upper_block(v))};
}
HAARNESS_INLINE Pair<I64> widen(I32 v) {
  return {_mm256_cvtepu32_epi64(_mm256_castsi256_si128(v)), _mm256_cvtepu32_epi64(upper_block(v))};
}
HAARNESS_INLINE Pair<F64> widen(F32 v) {
  return {_mm256_cvtps_pd(_mm256_castps256_ps128(v)), _mm256_cvtps_pd(_mm256_extractf128_ps(v, 1))};
}
HAARNESS_INLINE I16 narrow(I32 a, I32 b) {
  return _mm256_permute4x64_epi64(_mm256_packs_epi32(a, b), 0xD8);
}
HAARNESS_INLINE U8 narrow(I32 a, I32 b, I32 c, I32 d) {
  const __m256i bytes = _mm256_packs_epi16(_mm256_packs_epi32(a, b), _mm256_packs_epi32(c, d));
  return _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

HAARNESS_INLINE I16 multiply_low(I16 a, I16 b) { return _mm256_mullo_epi16(a, b); }
HAARNESS_INLINE I16 multiply_high(I16 a, I16 b) { return _mm256_mulhi_epi16(a, b); }
HAARNESS_INLINE I16 multiply_high_unsigned(I16 a, I16 b) { return _mm256_mulhi_epu16(a, b); }
HAARNESS_INLINE I64 multiply_even(I32 a, I32 b) { return _mm256_mul_epi32(a, b); }
HAARNESS_INLINE I32 multiply_add_pairs(I16 a, I16 b) { return _mm256_madd_epi16(a, b); }
HAARNESS_INLINE I64 sum_octets(U8 v) { return _mm256_sad_epu8(v, _mm256_setzero_si256()); }

HAARNESS_INLINE __m256i move_block_up(__m256i v) { return _mm256_permute2x128_si256(v, v, 0x08); }
HAARNESS_INLINE __m256i last_of_each_block(I16 v) {
  return _mm256_shuffle_epi8(v, _mm256_set1_epi16(0x0F0E));
}
HAARNESS_INLINE I16 prefix_sums(I16 v) {
  v += _mm256_slli_si256(v, 2);
  v += _mm256_slli_si256(v, 4);
  v += _mm256_slli_si256(v, 8);
  return v + I16(move_block_up(last_of_each_block(v)));
}
HAARNESS_INLINE I32 prefix_sums(I32 v) {
  v += _mm256_slli_si256(v, 4);
  v += _mm256_slli_si256(v, 8);
  return v + I32(move_block_up(_mm256_shuffle_epi32(v, 0xFF)));
}
template <class V>
  requires(V::size == lanes<int64_t>)
HAARNESS_INLINE V prefix_sums(V v) {
  v += as<V>(I64(_mm256_slli_si256(as<I64>(v), 8)));
  return v + as<V>(I64(move_block_up(_mm256_shuffle_epi32(as<I64>(v), 0xEE))));
}
HAARNESS_INLINE I16 broadcast_last(I16 v) {
  return _mm256_permute4x64_epi64(last_of_each_block(v), 0xFF);
}
HAARNESS_INLINE I32 broadcast_last(I32 v) { return _mm256_permutevar8x32_epi32(v, I32(7)); }
HAARNESS_INLINE I64 broadcast_last(I64 v) { return _mm256_permute4x64_epi64(v, 0xFF); }

HAARNESS_INLINE Bits to_bits(Mask16 mask) {
  return _mm_movemask_epi8(_mm_packs_epi16(_mm256_castsi256_si128(mask), upper_block(mask)));
}
HAARNESS_INLINE Mask16 less(const Pair<F32>& values, F32 limit) {
  return narrow(_mm256_castps_si256(_mm256_cmp_ps(values[0], limit, _CMP_LT_OQ)),
                _mm256_castps_si256(_mm256_cmp_ps(values[1], limit, _CMP_LT_OQ)))
      .data;
}
HAARNESS_INLINE I16 add_where(Mask16 mask, I16 sum, I16 term) { return sum + (term & mask.data); }
HAARNESS_INLINE F64 add_where(Bits bits, F64 sum, F64 term) {
  const __m256i signs =
      _mm256_sllv_epi64(_mm256_set1_epi64x(bits), _mm256_setr_epi64x(63, 62, 61, 60));
  return _mm256_blendv_pd(sum, sum + term, _mm256_castsi256_pd(signs));
}

HAARNESS_INLINE Mask16 in_subset(I16 codes, const uint32_t* subset) {
  // The work is done in each lane's high byte, so that its answer ends as the lane's sign.
  const auto pick = [](const void* table, I16 index) {
    return _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(load_block(table)), index);
  };
  const I16 byte = (codes << 5) & I16(int16_t{0x0F00});
  const I16 bits = _mm256_blendv_epi8(pick(subset, byte), pick(subset + 4, byte), codes << 8);
  static constexpr uint8_t single_bits[16] = {1, 2, 4, 8, 16, 32, 64, 128};
  const I16 bit = pick(single_bits, (codes << 8) & I16(int16_t{0x0700}));
  return _mm256_srai_epi16(_mm256_cmpeq_epi8(bits & bit, bit), 15);
}

HAARNESS_INLINE I16 load_strips(const int16_t* base, const int32_t* offsets, int half) {
  return I16::load_unaligned(base + offsets[8 * half]);
}
HAARNESS_INLINE Pair<I16> sort_blocks(I16 a, I16 b) { return interleave_blocks<I16>(a, b); }
template <class Unit>
HAARNESS_INLINE Pair<I16> interleave_in_blocks(I16 a, I16 b) {
  if constexpr (sizeof(Unit) == 2) {
    return {_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b)};
  } else if constexpr (sizeof(Unit) == 4) {
    return {_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b)};
  } else {
    return {_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b)};
  }
}

// Each block picks its four pairs from eight neighbouring samples.
class PairPicker {
 public:
  static constexpr int reach = 2;

  explicit PairPicker(const int32_t* indices) {
    first_[0] = indices[0];
    first_[1] = indices[4];
    for (int lane = 0; lane < lanes<int32_t>; ++lane) {
      bytes_[lane] = (indices[lane] - first_[lane / 4]) * 0x02020202 + 0x03020100;
    }
  }

  I16 operator()(const int16_t* row) const {
    const __m256i near = _mm256_set_m128i(load_block(row + first_[1]), load_block(row + first_[0]));
    return _mm256_shuffle_epi8(near, I32::load_unaligned(bytes_));
  }

 private:
  int32_t bytes_[lanes<int32_t>];
  int32_t first_[2];
};

using ByteTable = ScalarByteTable;

}  // namespace haarness::cpu
