// The primitives for any element type and any options.
#pragma once

#include "op.hpp"

namespace haarness::gpu {

// False for an integral, histogram or stats node that the 8-bit kernels cannot compute.
bool is_plain(const sdk::Node& node);

}  // namespace haarness::gpu
