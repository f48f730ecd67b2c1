// Arrays in memory that the caller owns.
#pragma once

#include <haarness/error.hpp>
#include <haarness/geometry.hpp>
#include <haarness/sdk/arrays.hpp>

#include <cstdint>
#include <span>

namespace haarness {

// uint8_t, uint16_t, int32_t, int64_t, float or double.
template <class T>
concept Element = sdk::type_of<std::remove_const_t<T>> != 0;

// Such as std::vector, std::array and std::span.
template <class Items>
concept Contiguous = requires(Items& items) {
  requires Element<std::remove_pointer_t<decltype(std::data(items))>>;
  std::size(items);
};

// Rows of numbers to be read. A default view stands for an argument that is left out.
struct View {
  Shape shape{};
  Buffer buffer{};

  View() = default;
  View(const Shape& its_shape, const Buffer& its_buffer) : shape(its_shape), buffer(its_buffer) {}
  // A stride of 0 means rows packed tight.
  template <Element T>
  View(const T* data, int width, int height, size_t stride_bytes = 0,
       haarness_memory memory = HAARNESS_HOST)
      : shape{sdk::type_of<T>, width, height},
        buffer{memory, const_cast<T*>(data), 0, stride_bytes ? stride_bytes : width * sizeof(T)} {}
  // A flat array in host memory, as one row.
  template <Contiguous Items>
  View(const Items& items) : View(std::data(items), row_length(std::size(items)), 1) {}

  explicit operator bool() const { return shape.type != 0; }
  bool empty() const { return shape.width == 0 || shape.height == 0; }

  // The same memory. Throws a usage error unless the region lies inside.
  HAARNESS_API View crop(const Region& region) const;

 private:
  static int row_length(size_t count) {
    if (count > INT32_MAX) throw Error(Fault::usage, "an array must have under 2^31 elements");
    return static_cast<int>(count);
  }
};

// Rows of numbers to be written.
struct MutableView : View {
  MutableView() = default;
  MutableView(const Shape& its_shape, const Buffer& its_buffer) : View(its_shape, its_buffer) {}
  template <Element T>
    requires(!std::is_const_v<T>)
  MutableView(T* data, int width, int height, size_t stride_bytes = 0,
              haarness_memory memory = HAARNESS_HOST)
      : View(data, width, height, stride_bytes, memory) {}
  template <Contiguous Items>
    requires requires(Items& items) { *std::data(items) = 0; }
  MutableView(Items&& items) : View(items) {}  // NOLINT(bugprone-forwarding-reference-overload)

  MutableView crop(const Region& region) const {
    const View part = View::crop(region);
    return {part.shape, part.buffer};
  }
};

}  // namespace haarness
