#pragma once

#include <fmt/format.h>

#include <ostream>

#include "cascade/grouping.hpp"

namespace haarness {

inline void PrintTo(const Detection& box, std::ostream* out) {
  *out << fmt::format("{}x{}+{}+{} n={} score={}", box.width, box.height, box.x, box.y,
                      box.neighbors, box.score);
}

}  // namespace haarness
