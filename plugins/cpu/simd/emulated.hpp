// Primitives of simd.hpp, for instruction sets that lack them.
#pragma once

#include <cstring>

#include "simd/vectors.hpp"

namespace haarness::cpu {

// Copies fewer bytes than a vector has, without the call that a variable memcpy is.
HAARNESS_INLINE void copy_short(uint8_t* to, const uint8_t* from, int count) {
#pragma GCC unroll 8
  for (int size = lanes<uint8_t> / 2; size > 0; size /= 2) {
    if (count < size) continue;
    std::memcpy(to, from, size);
    std::memcpy(to + count - size, from + count - size, size);
    return;
  }
}

HAARNESS_INLINE U8 load_first_bytes(const uint8_t* bytes, int count, U8 fill) {
  std::array<uint8_t, lanes<uint8_t>> all;
  fill.store_unaligned(all.data());
  copy_short(all.data(), bytes, count);
  return U8::load_unaligned(all.data());
}

HAARNESS_INLINE void store_first_bytes(uint8_t* bytes, int count, U8 v) {
  std::array<uint8_t, lanes<uint8_t>> all;
  v.store_unaligned(all.data());
  copy_short(bytes, all.data(), count);
}

template <class T>
HAARNESS_INLINE Vector<T> choose(xsimd::batch_bool<T, Arch> mask, Vector<T> set, Vector<T> clear) {
  return xsimd::select(mask, set, clear);
}

HAARNESS_INLINE int32_t* store_chosen(int32_t* out, I32 v, Bits chosen) {
  std::array<int32_t, lanes<int32_t>> each;
  v.store_unaligned(each.data());
#pragma GCC unroll 8
  for (int lane = 0; lane < lanes<int32_t>; ++lane) {
    *out = each[lane];
    out += chosen >> lane & 1U;
  }
  return out;
}

struct VectorByteCounter {
  static bool available() { return false; }
  void add(const uint8_t* /*bytes*/, int /*count*/) {}
  void flush(int32_t* /*counts*/) {}
};

class ScalarByteTable {
 public:
  explicit ScalarByteTable(const uint8_t* table) : table_(table) {}

  void map(const uint8_t* from, int count, uint8_t* to) const {
    const uint8_t* table = table_;
#pragma GCC unroll 8
    for (int i = 0; i < count; ++i) to[i] = table[from[i]];
  }

 private:
  const uint8_t* table_;
};

}  // namespace haarness::cpu
