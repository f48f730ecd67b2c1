// What the primitives for deep, masked and tiled data are timed against.
#pragma once

#include <haarness/plugin.h>

#include <functional>
#include <vector>

namespace haarness::test {

// Tight arrays in one kind of device memory.
struct Call {
  struct Argument {
    void* data;
    size_t bytes;
  };
  std::vector<Argument> inputs, outputs;
};

// Each of these prepares the calls, and returns what runs them all and waits.
using Replay = std::function<void()>;
using Rival = Replay (*)(const std::vector<Call>& calls);

// CUB's sum of I32, as the output's first I64.
Replay cub_sum(const std::vector<Call>& calls);
// cuBLAS's dot product of F32, as the output's first F32.
Replay cublas_dot(const std::vector<Call>& calls);
// Counts I32 values, which are their own bins, with an atomic on global memory for each.
Replay cuda_global_atomics(const std::vector<Call>& calls);
Replay opencl_global_atomics(const std::vector<Call>& calls);
// One CUDA kernel that only reads the inputs and fills the outputs; three of each at most.
Replay memory_floor(const std::vector<Call>& calls);

}  // namespace haarness::test
