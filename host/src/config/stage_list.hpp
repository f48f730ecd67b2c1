#pragma once

#include <span>

#include "config/node.hpp"
#include "runtime/pipeline.hpp"

namespace haarness {

// One --set: OWNER.OPTION=VALUE.
struct Assignment {
  Node owner;
  Node option;
  Node value;
};

// Checks the list under `stages`, with the assignments made, and links each stage to its input.
Pipeline read_stages(const Node& list, std::span<const Assignment> assignments);

}  // namespace haarness
