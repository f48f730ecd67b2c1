#pragma once

#include <haarness/view.hpp>

#include <span>

namespace haarness::bench {

// The memory floor of an op: reads all of `inputs` and writes all of `outputs`, side by side and
// with the widest vectors, and computes next to nothing. Their rows are packed tight.
void move_bytes(std::span<const View> inputs, std::span<const MutableView> outputs);

}  // namespace haarness::bench
