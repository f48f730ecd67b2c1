// Checking the views that a caller passes.
#pragma once

#include <haarness/view.hpp>

#include <span>

namespace haarness {

struct Argument {
  Argument(const char* its_name, const View& input) : name(its_name), view(&input) {}
  Argument(const char* its_name, const MutableView& output)
      : name(its_name), view(&output), is_output(true) {}

  const char* name;  // such as "the mask"
  const View* view;
  bool is_output = false;
};

// Throws a usage error unless a backend whose own memory is `device` can use every view that is not
// left out, and no output shares a byte with another view.
void check_arguments(std::span<const Argument> arguments, haarness_memory device);

// Throws a usage error unless the view has this shape.
void check_shape(const Argument& argument, const Shape& wanted);

inline bool is_on_device(const Buffer& buffer) { return buffer.memory > HAARNESS_PINNED; }

}  // namespace haarness
