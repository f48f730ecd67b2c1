#pragma once

#include <haarness/sdk/backend.hpp>

#include <memory>
#include <mutex>

#include "device.hpp"

namespace haarness::gpu {

// Every op, on any Device. A plugin derives from it to find and open its own kind of device.
class Backend : public sdk::Backend {
 public:
  static constexpr haarness_option options[] = {
      {"device", "Which device to use, by the number that `haarness plugins` shows", nullptr, 0,
       255}};

  explicit Backend(std::unique_ptr<Device> device);

  // With the figures of a mid-range GPU on PCIe.
  static sdk::Cost cost(double start_seconds, const haarness_graph& graph);
  // The `device` setting, if there is one. Throws unless it is below `count`.
  static std::optional<size_t> chosen_device(const sdk::Request& request, size_t count);

  const std::string& description() const override { return device_->traits().description; }
  std::optional<std::string> declines(const sdk::Node& node) const override;
  std::unique_ptr<sdk::Plan> plan(const haarness_graph& graph, int slots) override;
  // One frame is uploaded, two are searched, and the host reads the results of a fourth.
  int slots() const override { return 4; }

  haarness_memory memory() const override { return HAARNESS_PINNED | device_->traits().memory; }
  void* allocate(haarness_memory memory, size_t bytes) override;
  void release(haarness_memory memory, void* data) noexcept override;
  void copy(const haarness_shape& shape, const haarness_buffer& from,
            const haarness_buffer& to) override;

 private:
  std::unique_ptr<Device> device_;
  std::mutex copy_mutex_;
  std::unique_ptr<Queue> copy_queue_;
};

}  // namespace haarness::gpu
