#pragma once

#include <haarness/sdk/backend.hpp>

#include "op.hpp"

namespace haarness::gpu {

// One slot's list of hits, on the device and in pinned memory.
class HitList {
 public:
  explicit HitList(Device& device);

  View view() const { return {on_device_.get(), {0, 0, static_cast<int>(capacity_), 1}}; }

  // Queues the download of the count, and of as many hits as the frame is likely to have.
  void start_download(Queue& queue);
  // These two follow that download. If the hits did not all fit, the first makes room for them and
  // returns true: the frame must then be run again.
  bool grow_if_full();
  void finish_download(Queue& queue);

  sdk::List hits() const { return {items() + 1, kept_}; }

 private:
  Hit* items() const { return static_cast<Hit*>(on_host_.get()); }
  void reserve(size_t capacity);
  void download(Queue& queue, size_t first_item, size_t end_item);

  Device* device_;
  size_t capacity_ = 0;
  size_t likely_ = 0;
  size_t kept_ = 0;
  Memory on_device_;
  Memory on_host_;
};

}  // namespace haarness::gpu
