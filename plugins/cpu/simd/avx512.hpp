// The primitives of simd.hpp, in AVX-512 F, BW, DQ and VL.
#pragma once

#include <immintrin.h>

#include <algorithm>

#include "simd/vectors.hpp"

namespace haarness::cpu {

// The vector whose lane i is index(i).
template <class T, auto index>
HAARNESS_INLINE __m512i pattern() {
  static constexpr auto values = [] {
    std::array<T, lanes<T>> each{};
    for (int i = 0; i < lanes<T>; ++i) each[i] = static_cast<T>(index(i));
    return each;
  }();
  return _mm512_loadu_si512(values.data());
}
HAARNESS_INLINE __m256i load_half(const void* address) {
  return _mm256_loadu_si256(static_cast<const __m256i*>(address));
}
HAARNESS_INLINE __m256i upper_half(__m512i v) { return _mm512_extracti64x4_epi64(v, 1); }

HAARNESS_INLINE U8 load_first_bytes(const uint8_t* bytes, int count, U8 fill) {
  return _mm512_mask_loadu_epi8(fill, _bzhi_u64(~0ULL, count), bytes);
}
HAARNESS_INLINE void store_first_bytes(uint8_t* bytes, int count, U8 v) {
  _mm512_mask_storeu_epi8(bytes, _bzhi_u64(~0ULL, count), v);
}

HAARNESS_INLINE void stream(void* address, U8 v) {
  _mm512_stream_si512(static_cast<__m512i*>(address), v);
}

HAARNESS_INLINE I16 load_widened(const uint8_t* bytes) {
  return _mm512_cvtepu8_epi16(load_half(bytes));
}
template <class T, int half>
constexpr int interleaved_lane(int i) {
  return half * lanes<T> / 2 + i / 2 + i % 2 * lanes<T>;
}
HAARNESS_INLINE Pair<I16> interleave(I16 a, I16 b) {
  return {_mm512_permutex2var_epi16(a, pattern<int16_t, interleaved_lane<int16_t, 0>>(), b),
          _mm512_permutex2var_epi16(a, pattern<int16_t, interleaved_lane<int16_t, 1>>(), b)};
}
HAARNESS_INLINE Pair<I32> interleave(I32 a, I32 b) {
  return {_mm512_permutex2var_epi32(a, pattern<int32_t, interleaved_lane<int32_t, 0>>(), b),
          _mm512_permutex2var_epi32(a, pattern<int32_t, interleaved_lane<int32_t, 1>>(), b)};
}
template <class T, int quarter>
constexpr int widened_lane(int i) {
  return interleaved_lane<T, 0>(i / 2) + quarter * lanes<T> / 4;
}
HAARNESS_INLINE std::array<I32, 4> interleave_widened(I16 a, I16 b) {
  const auto part = [&]<int quarter>() {
    return _mm512_maskz_permutex2var_epi16(0x55555555, a,
                                           pattern<int16_t, widened_lane<int16_t, quarter>>(), b);
  };
  return {part.operator()<0>(), part.operator()<1>(), part.operator()<2>(), part.operator()<3>()};
}
HAARNESS_INLINE std::array<I64, 4> interleave_widened(I32 a, I32 b) {
  const auto part = [&]<int quarter>() {
    return _mm512_maskz_permutex2var_epi32(0x5555, a,
                                           pattern<int32_t, widened_lane<int32_t, quarter>>(), b);
  };
  return {part.operator()<0>(), part.operator()<1>(), part.operator()<2>(), part.operator()<3>()};
}
HAARNESS_INLINE Pair<I32> widen(I16 v) {
  return {_mm512_cvtepu16_epi32(_mm512_castsi512_si256(v)), _mm512_cvtepu16_epi32(upper_half(v))};
}
HAARNESS_INLINE Pair<I64> widen(I32 v) {
  return {_mm512_cvtepu32_epi64(_mm512_castsi512_si256(v)), _mm512_cvtepu32_epi64(upper_half(v))};
}
HAARNESS_INLINE Pair<F64> widen(F32 v) {
  return {_mm512_cvtps_pd(_mm512_castps512_ps256(v)),
          _mm512_cvtps_pd(_mm512_extractf32x8_ps(v, 1))};
}
HAARNESS_INLINE I16 narrow(I32 a, I32 b) {
  return _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7),
                                  _mm512_packs_epi32(a, b));
}
HAARNESS_INLINE U8 narrow(I32 a, I32 b, I32 c, I32 d) {
  const __m512i bytes = _mm512_packs_epi16(_mm512_packs_epi32(a, b), _mm512_packs_epi32(c, d));
  return _mm512_permutexvar_epi32(
      _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15), bytes);
}

HAARNESS_INLINE I16 multiply_low(I16 a, I16 b) { return _mm512_mullo_epi16(a, b); }
HAARNESS_INLINE I16 multiply_high(I16 a, I16 b) { return _mm512_mulhi_epi16(a, b); }
HAARNESS_INLINE I16 multiply_high_unsigned(I16 a, I16 b) { return _mm512_mulhi_epu16(a, b); }
HAARNESS_INLINE I64 multiply_even(I32 a, I32 b) { return _mm512_mul_epi32(a, b); }
HAARNESS_INLINE I32 multiply_add_pairs(I16 a, I16 b) { return _mm512_madd_epi16(a, b); }
HAARNESS_INLINE I64 sum_octets(U8 v) { return _mm512_sad_epu8(v, _mm512_setzero_si512()); }

HAARNESS_INLINE I32 prefix_sums(I32 v) {
  const __m512i zero = _mm512_setzero_si512();
  v += _mm512_alignr_epi32(v, zero, 15);
  v += _mm512_alignr_epi32(v, zero, 14);
  v += _mm512_alignr_epi32(v, zero, 12);
  return v += _mm512_alignr_epi32(v, zero, 8);
}
HAARNESS_INLINE I16 prefix_sums(I16 v) {
  // Each step adds the last lane of every other group to the next group. Shuffles within a block
  // take half as long as those across blocks.
  const auto in_blocks = [](__m512i lanes_of_blocks, __m128i bytes) {
    return _mm512_shuffle_epi8(lanes_of_blocks, _mm512_broadcast_i32x4(bytes));
  };
  v += _mm512_slli_epi32(v, 16);
  v += in_blocks(v, _mm_setr_epi32(-1, 0x03020302, -1, 0x0B0A0B0A));
  v += in_blocks(v, _mm_setr_epi32(-1, -1, 0x07060706, 0x07060706));
  v += _mm512_maskz_permutexvar_epi16(0xFF00FF00,
                                      pattern<int16_t, [](int i) { return i / 16 * 16 + 7; }>(), v);
  return v += _mm512_maskz_permutexvar_epi16(0xFFFF0000, I16(int16_t{15}), v);
}
template <class V>
  requires(V::size == lanes<int64_t>)
HAARNESS_INLINE V prefix_sums(V v) {
  const __m512i zero = _mm512_setzero_si512();
  v += as<V>(I64(_mm512_alignr_epi64(as<I64>(v), zero, 7)));
  v += as<V>(I64(_mm512_alignr_epi64(as<I64>(v), zero, 6)));
  return v + as<V>(I64(_mm512_alignr_epi64(as<I64>(v), zero, 4)));
}
HAARNESS_INLINE I16 broadcast_last(I16 v) { return _mm512_permutexvar_epi16(I16(int16_t{31}), v); }
HAARNESS_INLINE I32 broadcast_last(I32 v) { return _mm512_permutexvar_epi32(I32(15), v); }
HAARNESS_INLINE I64 broadcast_last(I64 v) { return _mm512_permutexvar_epi64(I64(int64_t{7}), v); }

HAARNESS_INLINE Bits to_bits(Mask16 mask) { return mask.data; }
HAARNESS_INLINE Mask16 less(const Pair<F32>& values, F32 limit) {
  return _mm512_kunpackw(_mm512_cmp_ps_mask(values[1], limit, _CMP_LT_OQ),
                         _mm512_cmp_ps_mask(values[0], limit, _CMP_LT_OQ));
}
HAARNESS_INLINE I16 add_where(Mask16 mask, I16 sum, I16 term) {
  return _mm512_mask_add_epi16(sum, mask.data, sum, term);
}
HAARNESS_INLINE F64 add_where(Bits bits, F64 sum, F64 term) {
  return _mm512_mask_add_pd(sum, static_cast<__mmask8>(bits), sum, term);
}

// xsimd 8's own does not compile without optimisation, where GCC's intrinsics are macros.
template <class T>
HAARNESS_INLINE Vector<T> choose(xsimd::batch_bool<T, Arch> mask, Vector<T> set, Vector<T> clear) {
  const __m512i yes = as<U8>(set);
  const __m512i no = as<U8>(clear);
  if constexpr (sizeof(T) == 1) {
    return _mm512_mask_blend_epi8(mask.data, no, yes);
  } else if constexpr (sizeof(T) == 2) {
    return _mm512_mask_blend_epi16(mask.data, no, yes);
  } else {
    return as<Vector<T>>(I32(_mm512_mask_blend_epi32(mask.data, no, yes)));
  }
}

HAARNESS_INLINE int32_t* store_chosen(int32_t* out, I32 v, Bits chosen) {
  _mm512_storeu_si512(out, _mm512_maskz_compress_epi32(chosen, v));
  return out + std::popcount(chosen);
}

HAARNESS_INLINE Mask16 in_subset(I16 codes, const uint32_t* subset) {
  const __m512i words = _mm512_permutexvar_epi16(_mm512_srli_epi16(codes, 4),
                                                 _mm512_castsi256_si512(load_half(subset)));
  // A permutation reads five bits of its index, so the table of single bits comes twice.
  const __m512i bit =
      _mm512_permutexvar_epi16(codes, pattern<uint16_t, [](int i) { return 1 << i % 16; }>());
  return _mm512_test_epi16_mask(words, bit);
}

HAARNESS_INLINE I16 load_strips(const int16_t* base, const int32_t* offsets, int half) {
  return _mm512_inserti64x4(_mm512_castsi256_si512(load_half(base + offsets[16 * half])),
                            load_half(base + offsets[16 * half + 8]), 1);
}
HAARNESS_INLINE Pair<I16> sort_blocks(I16 a, I16 b) {
  return {_mm512_shuffle_i32x4(a, b, 0x88), _mm512_shuffle_i32x4(a, b, 0xDD)};
}
template <class Unit>
HAARNESS_INLINE Pair<I16> interleave_in_blocks(I16 a, I16 b) {
  if constexpr (sizeof(Unit) == 2) {
    return {_mm512_unpacklo_epi16(a, b), _mm512_unpackhi_epi16(a, b)};
  } else if constexpr (sizeof(Unit) == 4) {
    return {_mm512_unpacklo_epi32(a, b), _mm512_unpackhi_epi32(a, b)};
  } else {
    return {_mm512_unpacklo_epi64(a, b), _mm512_unpackhi_epi64(a, b)};
  }
}

// Picks its sixteen pairs from 64 neighbouring samples.
class PairPicker {
 public:
  static constexpr int reach = 4;

  explicit PairPicker(const int32_t* indices) : first_(indices[0]) {
    for (int lane = 0; lane < lanes<int32_t>; ++lane) {
      words_[lane] = (indices[lane] - first_) * 0x10001 + 0x10000;
    }
  }

  I16 operator()(const int16_t* row) const {
    return _mm512_permutex2var_epi16(I16::load_unaligned(row + first_), I32::load_unaligned(words_),
                                     I16::load_unaligned(row + first_ + lanes<int16_t>));
  }

 private:
  int32_t words_[lanes<int32_t>];
  int32_t first_;
};

// Holds the table as 128 words, and picks each byte's word and then its half.
class ByteTable {
 public:
  explicit ByteTable(const uint8_t* table) : table_(table) {}

  void map(const uint8_t* from, int count, uint8_t* to) const {
    const __m512i quarters[] = {_mm512_loadu_si512(table_), _mm512_loadu_si512(table_ + 64),
                                _mm512_loadu_si512(table_ + 128), _mm512_loadu_si512(table_ + 192)};
    // Takes an index in each word's low byte, and leaves the entry there.
    const auto look_up = [&](__m512i index) {
      const __m512i word = _mm512_srli_epi16(index, 1);
      const __m512i entries =
          _mm512_mask_blend_epi16(_mm512_test_epi16_mask(index, _mm512_set1_epi16(128)),
                                  _mm512_permutex2var_epi16(quarters[0], word, quarters[1]),
                                  _mm512_permutex2var_epi16(quarters[2], word, quarters[3]));
      return _mm512_mask_srli_epi16(entries, _mm512_test_epi16_mask(index, _mm512_set1_epi16(1)),
                                    entries, 8);
    };
    for (int i = 0; i < count; i += lanes<uint8_t>) {
      const int part = std::min(count - i, lanes<uint8_t>);
      const U8 bytes = load_first_bytes(from + i, part, U8(uint8_t{0}));
      const __m512i odd = _mm512_slli_epi16(look_up(_mm512_srli_epi16(bytes, 8)), 8);
      store_first_bytes(to + i, part,
                        _mm512_mask_blend_epi8(0xAAAAAAAAAAAAAAAA, look_up(bytes), odd));
    }
  }

 private:
  const uint8_t* table_;
};

}  // namespace haarness::cpu
