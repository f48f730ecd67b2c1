#pragma once

#include <haarness/view.hpp>

#include <span>

namespace haarness::bench {

enum class Moving { plainly, prefetching, streaming };

// Reads all of `inputs` and writes all of `outputs`, side by side and with the widest vectors, and
// computes next to nothing. An op's memory floor is the quickest way. Rows are packed tight.
void move_bytes(std::span<const View> inputs, std::span<const MutableView> outputs, Moving way);

}  // namespace haarness::bench
