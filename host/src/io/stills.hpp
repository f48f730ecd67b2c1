// Single images that a pipeline names.
#pragma once

#include "config/node.hpp"
#include "plugin/registry.hpp"
#include "runtime/source.hpp"

namespace haarness {

// Both throw a usage error, with the node's place, unless the file holds exactly one whole picture.
Array read_still(const ConfigNode& file, const Registry& registry, const SourceOptions& options);
// U8, and 0 just where the file's picture is.
Array read_mask(const ConfigNode& file, const Registry& registry);

}  // namespace haarness
