// Counts bytes without a store for each, on the processors that have AVX-512's byte extensions.
//
// The bytes are first sorted by their top two bits into four lists. A list is then read once for
// each group of eight values. A look-up turns a value of the group into a byte with a single bit,
// and any other into 0; what remains is to count each bit position. Carry-save adders reduce eight
// vectors to one, and that one's bits are transposed, so that a byte's population count is a
// value's.
#pragma once

#include <immintrin.h>

#include <algorithm>
#include <cstring>

#include "simd/avx512.hpp"

#define HAARNESS_BYTE_EXTENSIONS [[gnu::target("avx512vbmi,avx512vbmi2,avx512bitalg,gfni")]]

namespace haarness::cpu {

class VectorByteCounter {
 public:
  static bool available() {
    return __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2") &&
           __builtin_cpu_supports("avx512bitalg") && __builtin_cpu_supports("gfni");
  }

  HAARNESS_BYTE_EXTENSIONS void add(const uint8_t* bytes, int count) {
    while (count > 0) {
      const int length = std::min(count, batch_bytes - pending_);
      uint8_t* ends[4];
      for (int q = 0; q < 4; ++q) ends[q] = &lists_[q].bytes[lists_[q].size];
      int x = 0;
      for (; x <= length - 64; x += 64) {
        _mm_prefetch(bytes + std::min(x + 4096, count), _MM_HINT_T0);
        sort_bytes(_mm512_loadu_si512(bytes + x), ~0ULL, ends);
      }
      if (const uint64_t rest = _bzhi_u64(~0ULL, length - x)) {
        sort_bytes(_mm512_maskz_loadu_epi8(rest, bytes + x), rest, ends);
      }
      for (int q = 0; q < 4; ++q) lists_[q].size = ends[q] - lists_[q].bytes.data();
      bytes += length;
      count -= length;
      pending_ = (pending_ + length) % batch_bytes;
      if (pending_ > 0) continue;
      for (List& list : lists_) consume(list);
    }
  }

  HAARNESS_BYTE_EXTENSIONS void flush(int32_t* counts) {
    pending_ = 0;
    for (List& list : lists_) {
      const int padding = -list.size & (round_bytes - 1);
      std::fill_n(&list.bytes[list.size], padding, 0);
      list.size += padding;
      counts[0] -= padding;
      consume(list);
      for (Group& group : list.groups) {
        __m512i rest = count_bits(group.fours);
        rest = _mm512_add_epi8(_mm512_add_epi8(rest, rest), count_bits(group.twos));
        rest = _mm512_add_epi8(_mm512_add_epi8(rest, rest), count_bits(group.ones));
        const __m512i all = _mm512_add_epi64(_mm512_slli_epi64(group.eights, 3), by_value(rest));
        _mm256_storeu_epi32(counts,
                            _mm256_add_epi32(load_half(counts), _mm512_cvtepi64_epi32(all)));
        counts += 8;
        group = Group{};
      }
    }
  }

 private:
  static constexpr int round_bytes = 8 * 64;
  // A round adds up to 8 to an 8-bit count, so a list must stay below 32 rounds.
  static constexpr int batch_bytes = 24 * round_bytes;

  struct Group {
    __m512i ones, twos, fours;  // bits of that weight
    __m512i eights;             // a 64-bit count for each value
  };

  struct List {
    alignas(64) std::array<uint8_t, batch_bytes + 2 * round_bytes> bytes{};
    std::array<Group, 8> groups{};
    int size = 0;
  };

  HAARNESS_BYTE_EXTENSIONS HAARNESS_INLINE static void sort_bytes(__m512i v, uint64_t present,
                                                                  uint8_t** ends) {
    const __m512i tops = _mm512_and_si512(v, _mm512_set1_epi8(-64));
#pragma GCC unroll 4
    for (int q = 0; q < 4; ++q) {
      const uint64_t chosen = _mm512_mask_cmpeq_epi8_mask(present, tops, _mm512_set1_epi8(q * 64));
      // Merging, since on some processors the zeroing form waits for its destination.
      _mm512_storeu_si512(ends[q], _mm512_mask_compress_epi8(v, chosen, v));
      ends[q] += std::popcount(chosen);
    }
  }

  // Adds a and b to `sum`, bit by bit, and returns the carries.
  HAARNESS_INLINE static __m512i add_bits(__m512i& sum, __m512i a, __m512i b) {
    sum = _mm512_ternarylogic_epi64(sum, a, b, 0x96);
    return _mm512_ternarylogic_epi64(a, b, sum, 0xD4);
  }

  // In each eight bytes, byte i becomes the number of them that have bit i.
  HAARNESS_BYTE_EXTENSIONS HAARNESS_INLINE static __m512i count_bits(__m512i v) {
    return _mm512_popcnt_epi8(_mm512_gf2p8affine_epi64_epi8(_mm512_set1_epi64(single_bits), v, 0));
  }

  // Lane i becomes the sum of byte i of every eight.
  HAARNESS_BYTE_EXTENSIONS HAARNESS_INLINE static __m512i by_value(__m512i v) {
    const __m512i transposed = pattern<uint8_t, [](int i) { return i % 8 * 8 + i / 8; }>();
    return sum_octets(_mm512_permutexvar_epi8(transposed, v));
  }

  // Leaves less than a round in the list.
  HAARNESS_BYTE_EXTENSIONS static void consume(List& list) {
    const uint8_t* end = &list.bytes[list.size - list.size % round_bytes];
    if (end == list.bytes.data()) return;
    for (int index = 0; index < 8; ++index) {
      const __m512i bit_of = _mm512_maskz_set1_epi64(1U << index, single_bits);
      Group group = list.groups[index];
      __m512i eights = _mm512_setzero_si512();
      for (const uint8_t* round = list.bytes.data(); round != end; round += round_bytes) {
        __m512i twos[4];
#pragma GCC unroll 4
        for (ptrdiff_t i = 0; i < 4; ++i) {
          twos[i] = add_bits(
              group.ones, _mm512_permutexvar_epi8(_mm512_load_si512(round + 128 * i), bit_of),
              _mm512_permutexvar_epi8(_mm512_load_si512(round + 128 * i + 64), bit_of));
        }
        const __m512i first = add_bits(group.twos, twos[0], twos[1]);
        const __m512i second = add_bits(group.twos, twos[2], twos[3]);
        eights = _mm512_add_epi8(eights, count_bits(add_bits(group.fours, first, second)));
      }
      group.eights = _mm512_add_epi64(group.eights, by_value(eights));
      list.groups[index] = group;
    }
    std::memcpy(list.bytes.data(), end, round_bytes);
    list.size %= round_bytes;
  }

  static constexpr auto single_bits = static_cast<int64_t>(0x8040201008040201);

  std::array<List, 4> lists_;
  int pending_ = 0;  // bytes added since the lists were consumed
};

}  // namespace haarness::cpu
