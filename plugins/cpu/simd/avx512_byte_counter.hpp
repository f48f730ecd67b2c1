// Counts bytes without a store for each, where AVX-512 has VBMI2.
//
// The bytes are first sorted by their top two bits into four lists. In a list, each byte b then
// becomes a 64-bit lane with only bit b mod 64 set, and counting them is a population count by bit
// position: a tree of carry-save adders, whose carries of weight 32 go into 8-bit counters.
#pragma once

#include <immintrin.h>

#include <algorithm>
#include <cstring>

#include "simd/avx512.hpp"

namespace haarness::cpu {

class VectorByteCounter {
 public:
  static bool available() { return __builtin_cpu_supports("avx512vbmi2"); }

  // Some of the bytes may stay in here, and reach `counts` only with `flush`.
  [[gnu::target("avx512vbmi2")]] void add(const uint8_t* bytes, int count, int32_t* counts) {
    while (count > 0) {
      const int length = std::min(count, batch_bytes - pending_);
      uint8_t* ends[4];
      for (int q = 0; q < 4; ++q) ends[q] = lists_[q].bytes.data() + lists_[q].size;
      for (int x = 0; x < length; x += 64) {
        const uint64_t present = _bzhi_u64(~0ULL, std::min(length - x, 64));
        const __m512i v = _mm512_maskz_loadu_epi8(present, bytes + x);
        const uint64_t top = _mm512_movepi8_mask(v);
        const uint64_t next = _mm512_movepi8_mask(_mm512_add_epi8(v, v));
        const uint64_t quarters[] = {present & ~(top | next), next & ~top, top & ~next, top & next};
#pragma GCC unroll 4
        for (int q = 0; q < 4; ++q) {
          // Merging, since on some processors the zeroing form waits for its destination.
          _mm512_storeu_si512(ends[q], _mm512_mask_compress_epi8(v, quarters[q], v));
          ends[q] += std::popcount(quarters[q]);
        }
      }
      for (int q = 0; q < 4; ++q)
        lists_[q].size = static_cast<int>(ends[q] - lists_[q].bytes.data());
      bytes += length;
      count -= length;
      pending_ += length;
      if (pending_ < batch_bytes) continue;
      pending_ = 0;
      for (int q = 0; q < 4; ++q) lists_[q].consume(counts + 64 * q);
    }
  }

  void flush(int32_t* counts) {
    pending_ = 0;
    for (int q = 0; q < 4; ++q) lists_[q].flush(counts + 64 * q);
  }

 private:
  static constexpr int batch_bytes = 4096;
  static constexpr int levels = 5;
  static constexpr int round_bytes = 8 << levels;

  struct List {
    alignas(64) std::array<uint8_t, batch_bytes + 2 * round_bytes> bytes{};
    __m512i adders[levels]{};  // bits of weight 1, 2, 4 ...
    __m512i counters[8]{};     // byte j of counter k is for the value 8 j + k
    int size = 0;
    int rounds = 0;  // since the counters were emptied

    // Adds 2^level vectors of single bits, from vector `first` on, and returns the carry.
    template <int level, int first>
    HAARNESS_INLINE static __m512i carry(const uint8_t* from, __m512i* sums) {
      if constexpr (level == 0) {
        const __m512i v = _mm512_load_si512(from + first / 8 * 64);
        return _mm512_rolv_epi64(_mm512_set1_epi64(1), _mm512_bsrli_epi128(v, first % 8));
      } else {
        const __m512i a = carry<level - 1, first>(from, sums);
        const __m512i b = carry<level - 1, first + (1 << level) / 2>(from, sums);
        __m512i& sum = sums[level - 1];
        sum = _mm512_ternarylogic_epi64(sum, a, b, 0x96);
        // The majority of a, b and the old sum, from the new one.
        return _mm512_ternarylogic_epi64(a, b, sum, 0xD4);
      }
    }

    HAARNESS_INLINE static __m512i bit_of_bytes(__m512i v, int bit) {
      return _mm512_and_si512(_mm512_srli_epi64(v, bit), _mm512_set1_epi8(1));
    }

    // Leaves less than a round in the list.
    void consume(int32_t* counts) {
      const int whole = size / round_bytes;
      if (rounds + whole > 255) empty(counts);
      rounds += whole;
      __m512i sums[levels];
      __m512i totals[8];
      std::copy_n(adders, levels, sums);
      std::copy_n(counters, 8, totals);
      for (int round = 0; round < whole; ++round) {
        const __m512i carries = carry<levels, 0>(&bytes[round * round_bytes], sums);
#pragma GCC unroll 8
        for (int k = 0; k < 8; ++k)
          totals[k] = _mm512_add_epi8(totals[k], bit_of_bytes(carries, k));
      }
      std::copy_n(sums, levels, adders);
      std::copy_n(totals, 8, counters);
      std::memmove(bytes.data(), &bytes[whole * round_bytes], round_bytes);
      size %= round_bytes;
    }

    void flush(int32_t* counts) {
      const int padding = -size & (round_bytes - 1);
      std::fill_n(&bytes[size], round_bytes, 0);
      size += padding;
      counts[0] -= padding;
      consume(counts);
      empty(counts);
    }

    void empty(int32_t* counts) {
      const auto fold = [](__m512i v) {
        return _mm512_add_epi16(_mm512_cvtepu8_epi16(_mm512_castsi512_si256(v)),
                                _mm512_cvtepu8_epi16(upper_half(v)));
      };
      for (int k = 0; k < 8; ++k) {
        __m512i rest = _mm512_setzero_si512();
        for (int level = levels - 1; level >= 0; --level) {
          rest = _mm512_add_epi8(_mm512_add_epi8(rest, rest), bit_of_bytes(adders[level], k));
        }
        const __m512i all =
            _mm512_add_epi16(_mm512_slli_epi16(fold(counters[k]), levels), fold(rest));
        const __m256i half = _mm256_add_epi16(_mm512_castsi512_si256(all), upper_half(all));
        const auto each = std::bit_cast<std::array<uint16_t, 8>>(
            _mm_add_epi16(_mm256_castsi256_si128(half), _mm256_extracti128_si256(half, 1)));
        for (int j = 0; j < 8; ++j) counts[8 * j + k] += each[j];
      }
      std::fill_n(adders, levels, _mm512_setzero_si512());
      std::fill_n(counters, 8, _mm512_setzero_si512());
      rounds = 0;
    }
  };

  std::array<List, 4> lists_;
  int pending_ = 0;  // bytes added since the lists were consumed
};

}  // namespace haarness::cpu
