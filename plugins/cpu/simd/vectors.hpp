// The vector types of the instruction set that this object is compiled for.
#pragma once

#include <xsimd/xsimd.hpp>

#include <array>
#include <bit>
#include <cstdint>

// Vectors live in registers only if the small functions and lambdas that pass them are inlined. In
// a debug or sanitized build, that would only make compiling take minutes.
#if defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__)
#define HAARNESS_INLINED __attribute__((always_inline))
#else
#define HAARNESS_INLINED
#endif
#define HAARNESS_INLINE HAARNESS_INLINED inline

namespace haarness::cpu {

#if defined(__AVX512BW__)
using Arch = xsimd::avx512bw;
#elif defined(__AVX2__)
using Arch = xsimd::avx2;
#else
using Arch = xsimd::sse2;
#endif

template <class T>
using Vector = xsimd::batch<T, Arch>;
using U8 = Vector<uint8_t>;
using U16 = Vector<uint16_t>;
using I16 = Vector<int16_t>;
using I32 = Vector<int32_t>;
using I64 = Vector<int64_t>;
using F32 = Vector<float>;
using F64 = Vector<double>;
using Mask16 = xsimd::batch_bool<int16_t, Arch>;

template <class T>
inline constexpr int lanes = Vector<T>::size;

// Bit i stands for lane i.
using Bits = uint32_t;

// Twice a vector's lanes, in order.
template <class V>
using Pair = std::array<V, 2>;

// The same bits as another type of lane.
template <class To, class From>
HAARNESS_INLINE To as(From vector) {
  return To(reinterpret_cast<typename To::register_type>(vector.data));
}

}  // namespace haarness::cpu
