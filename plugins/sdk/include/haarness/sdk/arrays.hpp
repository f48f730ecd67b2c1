// Sizes of arrays, and typed access to those in host memory.
#pragma once

#include <haarness/plugin.h>

#include <cstddef>
#include <type_traits>

namespace haarness::sdk {

template <class T>
inline constexpr haarness_type type_of = 0;
template <>
inline constexpr haarness_type type_of<uint8_t> = HAARNESS_U8;
template <>
inline constexpr haarness_type type_of<uint16_t> = HAARNESS_U16;
template <>
inline constexpr haarness_type type_of<int32_t> = HAARNESS_I32;
template <>
inline constexpr haarness_type type_of<int64_t> = HAARNESS_I64;
template <>
inline constexpr haarness_type type_of<float> = HAARNESS_F32;
template <>
inline constexpr haarness_type type_of<double> = HAARNESS_F64;

// What sums of T are stored as.
template <class T>
using Sum = std::conditional_t<std::is_floating_point_v<T>, double, int64_t>;

constexpr size_t element_bytes(haarness_type type) {
  switch (type) {
    case HAARNESS_U8:
      return 1;
    case HAARNESS_U16:
      return 2;
    case HAARNESS_I32:
    case HAARNESS_F32:
      return 4;
    case HAARNESS_I64:
    case HAARNESS_F64:
      return 8;
    default:
      return 0;
  }
}

constexpr size_t row_bytes(const haarness_shape& shape) {
  return element_bytes(shape.type) * shape.width;
}

constexpr size_t element_count(const haarness_shape& shape) {
  return static_cast<size_t>(shape.width) * shape.height;
}

// Calls visit(T{}) with the first of the C++ types that `type` stands for. False if there is none.
template <class... Types, class Visit>
bool with_type(haarness_type type, const Visit& visit) {
  return ((type == type_of<Types> && (visit(Types{}), true)) || ...);
}

// Where cell `index` of `count` starts, along a side of `size` elements.
constexpr int cell_start(int index, int count, int size) {
  return static_cast<int>(int64_t{index} * size / count);
}

// Rows of T in host memory that someone else owns.
template <class T>
struct Plane {
  std::byte* origin = nullptr;
  size_t stride_bytes = 0;
  int width = 0;
  int height = 0;

  Plane() = default;
  Plane(const haarness_shape& shape, const haarness_buffer& buffer)
      : origin(static_cast<std::byte*>(buffer.data) + buffer.offset_bytes),
        stride_bytes(buffer.stride_bytes),
        width(shape.width),
        height(shape.height) {}

  explicit operator bool() const { return origin != nullptr; }
  T* operator[](int y) const { return reinterpret_cast<T*>(origin + y * stride_bytes); }
};

}  // namespace haarness::sdk
