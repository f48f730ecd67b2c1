#pragma once

#include <cuda_runtime_api.h>
#include <haarness/sdk/status.hpp>

#include <string>

namespace haarness::cuda {

// `doing` completes "could not ...".
inline void check(cudaError_t error, const char* doing, haarness_status status = HAARNESS_FAILED) {
  if (error == cudaSuccess) return;
  throw sdk::Failure(status, std::string("could not ") + doing + ": " + cudaGetErrorString(error));
}

// The current device belongs to the calling thread, so every entry point sets it.
inline void select_device(int index) { check(cudaSetDevice(index), "use the GPU"); }

}  // namespace haarness::cuda
