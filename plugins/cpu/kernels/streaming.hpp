// Writing results past the cache. An ordinary store first reads its line from memory, so where the
// results cannot stay in the cache anyway, this is nearly twice as fast.
#pragma once

#include <haarness/sdk/arrays.hpp>
#include <haarness/sdk/graph.hpp>

#include "simd/simd.hpp"

namespace haarness::cpu {

inline bool is_worth_streaming(const sdk::Node& node) {
  constexpr size_t cached_bytes = size_t{20} << 20U;
  size_t bytes = sdk::row_bytes(node.input_shape()) * node.input_shape().height;
  for (int index = 0; index < std::ssize(node.outputs()); ++index) {
    if (node.output(index) == HAARNESS_ABSENT) continue;
    bytes += sdk::row_bytes(node.output_shape(index)) * node.output_shape(index).height;
  }
  return bytes > cached_bytes;
}

// How many elements come before the first whole, aligned vector.
template <class T>
int to_alignment(const T* elements) {
  return static_cast<int>(-reinterpret_cast<uintptr_t>(elements) % lanes<uint8_t> / sizeof(T));
}

// As `store`. A whole vector must be aligned.
template <class T>
HAARNESS_INLINE void stream(T* elements, int count, Vector<T> v) {
  count >= lanes<T> ? stream(elements, as<U8>(v)) : store(elements, count, v);
}

// Call this before another thread may read what was streamed.
inline void end_streaming() { _mm_sfence(); }

}  // namespace haarness::cpu
