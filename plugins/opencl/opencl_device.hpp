#pragma once

#include <memory>
#include <vector>

#include "check.hpp"
#include "device.hpp"
#include "program_cache.hpp"

namespace haarness::opencl {

// Those of all platforms that can run the kernels: GPUs first, and of those the discrete ones.
// Throws "unavailable", with the cause, unless there is at least one.
std::vector<cl::Device> usable_devices();
bool is_gpu(const cl::Device& device);
gpu::Traits traits_of(const cl::Device& device);
std::unique_ptr<gpu::Device> open_device(const cl::Device& device);

// `programs` outlives the queue.
std::unique_ptr<gpu::Queue> make_queue(cl::CommandQueue queue, ProgramCache& programs,
                                       bool constants_by_value);

}  // namespace haarness::opencl
