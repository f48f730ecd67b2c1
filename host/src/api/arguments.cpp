#include "api/arguments.hpp"

#include <algorithm>

#include "core/array.hpp"
#include "core/error.hpp"
#include "core/rect.hpp"

namespace haarness {
namespace {

const char* memory_name(haarness_memory memory) {
  if (memory == HAARNESS_CUDA) return "CUDA";
  return memory == HAARNESS_OPENCL ? "OpenCL" : "an unknown kind of";
}

// A cl_mem is a handle, and no address.
uintptr_t start_of(const Buffer& buffer) {
  const bool is_handle = buffer.memory == HAARNESS_OPENCL;
  return (is_handle ? 0 : reinterpret_cast<uintptr_t>(buffer.data)) + buffer.offset_bytes;
}

void check_view(const char* name, const View& view, haarness_memory device) {
  const auto& [shape, buffer] = view;
  const size_t element_bytes = sdk::element_bytes(shape.type);
  if (element_bytes == 0) refuse("{} has elements of an unknown type", name);
  if (shape.width < 0 || shape.height < 0) {
    refuse("{} is {}x{}; neither side can be negative", name, shape.width, shape.height);
  }
  if (view.empty()) return;
  if (buffer.data == nullptr) refuse("{} is a null pointer", name);
  if (buffer.memory != HAARNESS_HOST && buffer.memory != HAARNESS_PINNED &&
      buffer.memory != device) {
    refuse("{} is in {} memory, which needs its own backend, named alone", name,
           memory_name(buffer.memory));
  }
  const size_t row_bytes = element_bytes * shape.width;
  ptrdiff_t extent = 0;
  if (buffer.stride_bytes < row_bytes ||
      __builtin_mul_overflow(buffer.stride_bytes, shape.height, &extent)) {
    refuse("{} has a stride of {} bytes; its rows of {} {} need at least {}", name,
           static_cast<ptrdiff_t>(buffer.stride_bytes), shape.width, type_name(shape.type),
           row_bytes);
  }
  if (((start_of(buffer) | buffer.stride_bytes) & (element_bytes - 1)) != 0) {
    refuse("{} is misaligned; for {}, its address and stride must be multiples of {}", name,
           type_name(shape.type), element_bytes);
  }
}

// The rows of a view that have not yet been passed.
struct Rows {
  explicit Rows(const View& view)
      : start(start_of(view.buffer)),
        bytes(sdk::row_bytes(view.shape)),
        stride(view.buffer.stride_bytes),
        end(start + (view.shape.height - 1) * stride + bytes) {}

  uintptr_t start;
  size_t bytes;
  size_t stride;
  uintptr_t end;
};

// Exact, so that two parts of one image can lie side by side.
bool overlap(const View& a, const View& b) {
  if (a.empty() || b.empty() || is_on_device(a.buffer) != is_on_device(b.buffer)) return false;
  if (a.buffer.memory == HAARNESS_OPENCL && a.buffer.data != b.buffer.data) return false;
  Rows one(a);
  Rows other(b);
  while (std::max(one.start, other.start) < std::min(one.end, other.end)) {
    Rows& earlier = one.start < other.start ? one : other;
    if (earlier.start + earlier.bytes > std::max(one.start, other.start)) return true;
    earlier.start += earlier.stride;
  }
  return false;
}

}  // namespace

void check_arguments(std::span<const Argument> arguments, haarness_memory device) {
  for (size_t index = 0; index < arguments.size(); ++index) {
    const Argument& argument = arguments[index];
    if (!*argument.view) continue;
    check_view(argument.name, *argument.view, device);
    for (const Argument& earlier : arguments.first(index)) {
      if ((argument.is_output || earlier.is_output) && *earlier.view &&
          overlap(*argument.view, *earlier.view)) {
        refuse("{} overlaps {}; an output needs memory of its own", argument.name, earlier.name);
      }
    }
  }
}

void check_shape(const Argument& argument, const Shape& wanted) {
  const Shape& shape = argument.view->shape;
  if (shape == wanted) return;
  const std::string found =
      *argument.view ? fmt::format("{}x{} of {}", shape.width, shape.height, type_name(shape.type))
                     : "missing";
  refuse("{} is {}; it must be {}x{} of {}", argument.name, found, wanted.width, wanted.height,
         type_name(wanted.type));
}

View View::crop(const Region& region) const {
  const auto [x, y, width, height] = region;
  if (!lies_inside({x, y, width, height, 1}, false, {shape.width, shape.height})) {
    refuse("cannot crop [{}, {}, {}, {}] from a view of {}x{}", x, y, width, height, shape.width,
           shape.height);
  }
  View part({shape.type, width, height}, buffer);
  part.buffer.offset_bytes += y * buffer.stride_bytes + x * sdk::element_bytes(shape.type);
  return part;
}

}  // namespace haarness
