#pragma once

#include <haarness/ops.h>

#include <array>

#include "corners.hpp"

namespace haarness::cpu {

// How a feature's value follows from the entries c0, c1, ... at its corners, and a multiplier m.
enum class Form {
  edge,     // (c0 + c1 - c2 - c3) + 2 (c4 - c5)
  line,     // (c0 + c1 - c2 - c3) + m (c4 + c5 - c6 - c7)
  checker,  // m ((c0 + c1 + c2 + c3) - 2 (c4 + c5 + c6 + c7) + 4 c8)
  wide,     // none of these, or more than 16 bits: it is scaled down, box by box
};

// A Haar feature whose value is an integer of at most 16 bits, sign included, whatever the pixels.
// Corners that its rectangles share appear once.
struct NarrowFeature {
  Form form = Form::wide;
  std::array<Corner, 9> corners{};
  int multiplier = 0;
};

// The split's feature times `sign`, which is 1 or -1.
NarrowFeature narrow_feature(const haarness_split& split, int sign);

}  // namespace haarness::cpu
