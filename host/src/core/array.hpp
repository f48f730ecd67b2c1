#pragma once

#include <haarness/geometry.hpp>
#include <haarness/sdk/arrays.hpp>

#include <memory>

namespace haarness {

using sdk::Plane;

// Such as "u8".
const char* type_name(haarness_type type);

// Both are in host memory.
void copy_rows(const Shape& shape, const Buffer& from, const Buffer& to);

// A two-dimensional array with rows packed tight. Copies share the memory.
class Array {
 public:
  Array() = default;
  // In host memory, uninitialised.
  explicit Array(const Shape& shape);
  // In memory that `data` owns, which holds at least size_bytes(shape).
  Array(const Shape& shape, haarness_memory memory, std::shared_ptr<void> data);

  static size_t size_bytes(const Shape& shape) { return sdk::row_bytes(shape) * shape.height; }

  const Shape& shape() const { return shape_; }
  const Buffer& buffer() const { return buffer_; }
  // For host and pinned memory.
  template <class T>
  Plane<T> plane() const {
    return {shape_, buffer_};
  }

 private:
  Shape shape_{};
  Buffer buffer_{};
  std::shared_ptr<void> data_;
};

}  // namespace haarness
