// The kernels' arguments and constants, for the host.
#pragma once

#include <cstdint>
#include <type_traits>

namespace haarness::gpu {

using u16 = uint16_t;
using u32 = uint32_t;
using u64 = uint64_t;

#define ALIGNED(bytes) alignas(bytes)
#include "kernels/arguments.cl"
#undef ALIGNED

template <class T>
constexpr T divide_up(T value, std::type_identity_t<T> unit) {
  return value / unit + (value % unit != 0);
}

template <class T>
constexpr T round_up(T value, std::type_identity_t<T> unit) {
  return divide_up(value, unit) * unit;
}

}  // namespace haarness::gpu
