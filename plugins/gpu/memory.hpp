// Owning a device's memory.
#pragma once

#include <algorithm>
#include <memory>
#include <span>

#include "device.hpp"

namespace haarness::gpu {

struct Release {
  Device* device = nullptr;
  haarness_memory memory = 0;
  void operator()(void* data) const { device->release(memory, data); }
};

using Memory = std::unique_ptr<void, Release>;

inline Memory allocate(Device& device, haarness_memory memory, size_t bytes) {
  return {device.allocate(memory, std::max<size_t>(bytes, 1)), {&device, memory}};
}

inline Memory allocate(Device& device, size_t bytes) {
  return allocate(device, device.traits().memory, bytes);
}

// With rows packed tight.
inline haarness_buffer buffer_of(const Memory& memory, size_t row_bytes) {
  return {memory.get_deleter().memory, memory.get(), 0, row_bytes};
}

// Makes read-only copies on the device, while planning.
class Uploader {
 public:
  explicit Uploader(Device& device) : device_(&device), queue_(device.make_queue()) {}

  const Traits& traits() const { return device_->traits(); }

  template <class Range>
  Memory operator()(const Range& items) {
    const auto bytes = std::as_bytes(std::span(items));
    Memory memory = allocate(*device_, bytes.size());
    if (bytes.empty()) return memory;
    const haarness_buffer from{HAARNESS_HOST, const_cast<std::byte*>(bytes.data()), 0,
                               bytes.size()};
    queue_->copy(bytes.size(), 1, from, buffer_of(memory, bytes.size()));
    queue_->finish();
    return memory;
  }

 private:
  Device* device_;
  std::unique_ptr<Queue> queue_;
};

}  // namespace haarness::gpu
