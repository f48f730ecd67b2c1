#pragma once

#include <span>

#include "config/node.hpp"
#include "runtime/pipeline.hpp"

namespace haarness {

// One --set: OWNER.OPTION=VALUE.
struct Assignment {
  ConfigNode owner;
  ConfigNode option;
  ConfigNode value;
};

// Checks the list under `stages`, with the assignments made, and links each stage to its input.
Pipeline read_stages(const ConfigNode& list, std::span<const Assignment> assignments);

}  // namespace haarness
