#include "core/array.hpp"

#include <cstring>
#include <new>
#include <utility>

namespace haarness {
namespace {

std::shared_ptr<void> allocate_aligned(size_t bytes) {
  static constexpr std::align_val_t cache_line{64};
  return {::operator new(bytes, cache_line),
          [](void* data) { ::operator delete(data, cache_line); }};
}

}  // namespace

const char* type_name(haarness_type type) {
  constexpr const char* names[] = {"u8", "u16", "i32", "i64", "f32", "f64", "a list"};
  return type >= HAARNESS_U8 && type <= HAARNESS_LIST ? names[type - HAARNESS_U8] : "unknown";
}

void copy_rows(const Shape& shape, const Buffer& from, const Buffer& to) {
  const Plane<const std::byte> source(shape, from);
  const Plane<std::byte> target(shape, to);
  for (int y = 0; y < shape.height; ++y) std::memcpy(target[y], source[y], sdk::row_bytes(shape));
}

Array::Array(const Shape& shape)
    : Array(shape, HAARNESS_HOST, allocate_aligned(size_bytes(shape))) {}

Array::Array(const Shape& shape, haarness_memory memory, std::shared_ptr<void> data)
    : shape_(shape),
      buffer_{memory, data.get(), 0, sdk::row_bytes(shape)},
      data_(std::move(data)) {}

}  // namespace haarness
