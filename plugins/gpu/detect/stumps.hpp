// Stumps in the form that the fast kernels take: distinct corners and an integer vote.
#pragma once

#include <haarness/ops.h>

#include <span>
#include <vector>

#include "arguments.hpp"
#include "detect/geometry.hpp"

namespace haarness::gpu {

struct Corner {
  u32 offset_bytes = 0;
  int weight = 0;
};

// For a Haar split with integer weights. Corners that rectangles share are merged.
std::vector<Corner> distinct_corners(const haarness_split& split, const Geometry& geometry);

// Whether every tree is a stump that the fast kernels can decide exactly.
bool has_fast_stumps(const haarness_cascade& cascade, const Geometry& geometry);

// What each stump adds by going left, and the sums that decide the stage for certain.
struct Votes {
  std::vector<int> of_stumps;
  int fail_below = 0;
  int pass_from = 0;
};

Votes quantise(const haarness_cascade& cascade, const haarness_stage& stage);

struct Stump {
  std::vector<Corner> corners;
  float threshold = 0;
  int vote = 0;
};

// Gives each of up to 32 stumps a lane, and orders their corners so that few of those read together
// are different words of one bank.
Chunk make_chunk(std::span<const Stump> stumps);

}  // namespace haarness::gpu
