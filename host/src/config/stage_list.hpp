#pragma once

#include <span>

#include "config/node.hpp"
#include "plugin/registry.hpp"
#include "runtime/pipeline.hpp"

namespace haarness {

// One --set: OWNER.OPTION=VALUE.
struct Assignment {
  ConfigNode owner;
  ConfigNode option;
  ConfigNode value;
};

// Sets the option in `map`. Throws a usage error about `subject` unless it is declared.
void assign(ConfigNode& map, const std::string& subject, std::span<const Option> declared,
            const Assignment& assignment);

// Checks the list under `stages`, with the assignments made, and links each stage to its input.
// The registry is for decoding masks and held images.
Pipeline read_stages(const ConfigNode& list, std::span<const Assignment> assignments,
                     const SourceOptions& source, const Registry& registry);

}  // namespace haarness
