// What the cuda backend's primitives are timed against.
#pragma once

#include <haarness/plugin.h>

#include <functional>
#include <vector>

namespace haarness::test {

enum class Peer {
  widen,                 // the floor: each pixel copied to an I32
  npp_integral,          // sum
  npp_integral_squares,  // sum, and squares as F64
  cub_histogram,
  npp_stats  // mean and deviation (F64), two points (I32), then min and max (U8)
};

// Tight arrays in CUDA memory.
struct PeerCall {
  void* image;
  std::vector<void*> outputs;
};

// Records the calls in one CUDA graph. The result replays it and waits.
std::function<void()> record_peer(Peer peer, const haarness_shape& image,
                                  const std::vector<PeerCall>& calls);

}  // namespace haarness::test
