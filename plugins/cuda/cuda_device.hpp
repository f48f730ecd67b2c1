#pragma once

#include <memory>

#include "device.hpp"

namespace haarness::cuda {

// Throws "unavailable", with the cause, unless there is at least one.
int device_count();
gpu::Traits traits_of(int device);
std::unique_ptr<gpu::Device> open_device(int device);
std::unique_ptr<gpu::Queue> make_queue(int device, const gpu::Traits& traits);

}  // namespace haarness::cuda
