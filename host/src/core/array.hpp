#pragma once

#include <haarness/plugin.h>
#include <haarness/sdk/arrays.hpp>

#include <memory>

namespace haarness {

using Shape = haarness_shape;
using Buffer = haarness_buffer;
using sdk::Plane;

struct Size {
  int width = 0;
  int height = 0;
  bool operator==(const Size&) const = default;
};

// Such as "u8".
const char* type_name(haarness_type type);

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

inline bool operator==(const haarness_shape& a, const haarness_shape& b) {
  return a.type == b.type && a.width == b.width && a.height == b.height;
}
