// Sums of vectors, kept in lanes no wider than they must be. Each is exact for up to
// most_accumulated vectors, or for floats is kept in f64.
#pragma once

#include "simd/simd.hpp"

namespace haarness::cpu {

inline constexpr int most_accumulated = 8192;

// Sums of the low and of the high halves of lanes. The low ones are never masked out: their sum is
// what the wrapped sum of whole lanes has beyond the high ones.
template <class Lane>
class HalfSums {
 public:
  static constexpr int half_bits = 4 * sizeof(Lane);
  using Total = std::conditional_t<sizeof(Lane) == 8, __int128_t, int64_t>;

  HAARNESS_INLINE void add(Vector<Lane> v) {
    whole_ += v;
    high_ += v >> half_bits;
  }
  HAARNESS_INLINE Total low() const { return total(whole_ - (high_ << half_bits)); }
  HAARNESS_INLINE Total high() const { return total(high_); }
  HAARNESS_INLINE Total whole() const { return high() * (Total{1} << half_bits) + low(); }

 private:
  HAARNESS_INLINE static int64_t total(Vector<Lane> v) {
    int64_t sum = 0;
    for (const Lane lane : lanes_of(v)) sum += lane;
    return sum;
  }

  Vector<Lane> whole_ = splat<Lane>(0), high_ = splat<Lane>(0);
};

template <class T>
class SumOf;

template <>
class SumOf<uint8_t> {
 public:
  HAARNESS_INLINE void add(U8 v) { sums_ += sum_octets(v); }
  HAARNESS_INLINE int64_t total() const { return sum_of_lanes(sums_); }

 private:
  I64 sums_ = splat<int64_t>(0);
};

template <>
class SumOf<uint16_t> {
 public:
  HAARNESS_INLINE void add(U16 v) { sums_.add(as<Vector<uint32_t>>(v)); }
  HAARNESS_INLINE int64_t total() const { return sums_.low() + sums_.high(); }

 private:
  HalfSums<uint32_t> sums_;
};

template <class T>
  requires(std::is_integral_v<T> && sizeof(T) == 4)
class SumOf<T> {
 public:
  HAARNESS_INLINE void add(Vector<T> v) { sums_.add(v); }
  HAARNESS_INLINE int64_t total() const { return sums_.whole(); }

 private:
  HalfSums<T> sums_;
};

template <>
class SumOf<float> {
 public:
  HAARNESS_INLINE void add(F32 v) { add(widen(v)); }
  HAARNESS_INLINE void add(const Pair<F64>& v) { sums_ = {sums_[0] + v[0], sums_[1] + v[1]}; }
  HAARNESS_INLINE double total() const { return sum_of_lanes(sums_[0] + sums_[1]); }

 private:
  Pair<F64> sums_{F64(0.0), F64(0.0)};
};

// The sum of a * b.
template <class T>
class ProductsOf;

template <>
class ProductsOf<uint8_t> {
 public:
  HAARNESS_INLINE void add(U8 a, U8 b) {
    const Pair<I16> first = split_bytes(a);
    const Pair<I16> second = split_bytes(b);
    sums_ += multiply_add_pairs(first[0], second[0]) + multiply_add_pairs(first[1], second[1]);
  }
  HAARNESS_INLINE int64_t total() const {
    const Pair<I64> wide = widen(sums_);
    return sum_of_lanes(wide[0] + wide[1]);
  }

 private:
  I32 sums_ = I32(0);
};

template <>
class ProductsOf<uint16_t> {
 public:
  HAARNESS_INLINE void add(U16 a, U16 b) {
    low_.add(as<U16>(multiply_low(as<I16>(a), as<I16>(b))));
    high_.add(as<U16>(multiply_high_unsigned(as<I16>(a), as<I16>(b))));
  }
  HAARNESS_INLINE int64_t total() const { return high_.total() * 65536 + low_.total(); }

 private:
  SumOf<uint16_t> low_, high_;
};

template <>
class ProductsOf<int32_t> {
 public:
  HAARNESS_INLINE void add(I32 a, I32 b) {
    const auto odd = [](I32 v) { return as<I32>(as<Vector<uint64_t>>(v) >> 32); };
    sums_.add(multiply_even(a, b));
    sums_.add(multiply_even(odd(a), odd(b)));
  }
  HAARNESS_INLINE __int128_t total() const { return sums_.whole(); }

 private:
  HalfSums<int64_t> sums_;
};

template <>
class ProductsOf<float> : public SumOf<float> {
 public:
  HAARNESS_INLINE void add(F32 a, F32 b) {
    const Pair<F64> first = widen(a);
    const Pair<F64> second = widen(b);
    SumOf::add({first[0] * second[0], first[1] * second[1]});
  }
};

// The sum of |a - b|.
template <class T>
class DistancesOf {
 public:
  HAARNESS_INLINE void add(Vector<T> a, Vector<T> b) {
    sum_.add(as<Vector<std::make_unsigned_t<T>>>(xsimd::max(a, b) - xsimd::min(a, b)));
  }
  HAARNESS_INLINE int64_t total() const { return sum_.total(); }

 private:
  SumOf<std::make_unsigned_t<T>> sum_;
};

template <>
class DistancesOf<float> : public SumOf<float> {
 public:
  HAARNESS_INLINE void add(F32 a, F32 b) {
    const Pair<F64> first = widen(a);
    const Pair<F64> second = widen(b);
    SumOf::add({xsimd::abs(first[0] - second[0]), xsimd::abs(first[1] - second[1])});
  }
};

}  // namespace haarness::cpu
