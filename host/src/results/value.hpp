#pragma once

#include <haarness/ops.h>

#include <vector>

#include "core/array.hpp"

namespace haarness {

// What one value of a graph holds for one frame.
struct Value {
  Array array;                     // the host's own memory for it, if it has any
  Buffer buffer{};                 // where it lies: in `array`, or in memory that is borrowed
  std::vector<haarness_hit> hits;  // where the value is a list
  bool missing = false;            // it stands for an earlier frame, and there was none

  void own(const Array& memory) {
    array = memory;
    buffer = array.buffer();
  }
};

}  // namespace haarness
