// A cascade as the kernels read it.
#pragma once

#include <haarness/ops.h>

#include <memory>
#include <vector>

#include "arguments.hpp"
#include "detect/geometry.hpp"

namespace haarness::gpu {

struct Encoding {
  std::vector<Stage> stages;
  std::vector<Split> splits;  // for step 1, then for step 2
  std::vector<Chunk> chunks;  // likewise
  int chunked_stages = 0;
  std::unique_ptr<DetectConstants> constants = std::make_unique<DetectConstants>();
};

Encoding encode(const haarness_cascade& cascade, const Tiling& tiling);

}  // namespace haarness::gpu
