// Count values that are already bin numbers. `add` and `flush` both add to the caller's counts,
// which are complete after `flush`; the counter is then empty again.
#pragma once

#include "simd/simd.hpp"

namespace haarness::cpu {

// Neighbouring values are often equal, and each increment of one count waits for the last. So they
// take turns among several tables, as far as those fit the cache.
template <class Bin>
class TableCounter {
 public:
  explicit TableCounter(int bins)
      : bins_(bins),
        tables_(sizeof(Bin) == 1 || bins <= 512 ? turns
                : bins <= 2048                  ? 4
                : bins <= 16384                 ? 2
                                                : 1),
        // The padding keeps equal bins from lying a multiple of 4096 bytes apart, where a processor
        // takes the load of one to depend on the store to another.
        stride_(round_up(bins, 16) + 16),
        spare_(static_cast<size_t>(tables_ - 1) * stride_) {}

  void add(const Bin* values, int count, int32_t* counts) {
    std::array<int32_t*, turns> tables{};
    unrolled<turns>([&](int turn) {
      const int table = turn & (tables_ - 1);
      tables[turn] = table == 0 ? counts : &spare_[(table - 1) * stride_];
    });
    int x = 0;
    for (; x <= count - turns; x += turns) {
      // One load serves several values.
      constexpr int per_word = sizeof(uint32_t) / sizeof(Bin);
      std::array<uint32_t, turns / per_word> words;
      std::memcpy(words.data(), values + x, sizeof words);
      unrolled<turns>([&](int turn) {
        ++tables[turn]
                [static_cast<Bin>(words[turn / per_word] >> (turn % per_word * 8 * sizeof(Bin)))];
      });
    }
    for (; x < count; ++x) ++counts[values[x]];
  }

  void flush(int32_t* counts) {
    for (int table = 0; table < tables_ - 1; ++table) {
      int32_t* __restrict spare = &spare_[table * stride_];
      for (int bin = 0, bins = bins_; bin < bins; ++bin)
        counts[bin] += std::exchange(spare[bin], 0);
    }
  }

 private:
  static constexpr int turns = 8;

  int bins_, tables_, stride_;
  AlignedVector<int32_t> spare_;
};

// Its counts always have 256 bins.
class ByteCounter {
 public:
  explicit ByteCounter(int /*bins*/ = 256) {}

  void add(const uint8_t* bytes, int count, int32_t* counts) {
    by_vectors_ ? vectors_.add(bytes, count) : tables_.add(bytes, count, counts);
  }
  void flush(int32_t* counts) { by_vectors_ ? vectors_.flush(counts) : tables_.flush(counts); }

 private:
  bool by_vectors_ = VectorByteCounter::available();
  VectorByteCounter vectors_;
  TableCounter<uint8_t> tables_{256};
};

}  // namespace haarness::cpu
