// The first stages as vote_wide reads them, from the constants of a launch.
#pragma once

#include "detect/stumps.hpp"

namespace haarness::gpu {

struct WideCode {
  WideStage stage{};
  std::vector<Pair> pairs;
  std::vector<u32> terms;  // of no use unless they all fit in 16 bits
};

// `splits` has the split of each stump.
WideCode haar_code(const haarness_split* splits, const std::vector<Stump>& stumps,
                   const Geometry& geometry);
// `splits` are the whole cascade's.
WideCode lbp_code(const haarness_stage& stage, const Votes& votes, std::span<const Split> splits);

}  // namespace haarness::gpu
