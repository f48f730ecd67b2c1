#pragma once

#include <haarness/sdk/backend.hpp>

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "hit_list.hpp"
#include "op.hpp"

namespace haarness::gpu {

// Throws unless the buffer is in host memory or in the device's own kind.
void check_reachable(const haarness_buffer& buffer, const Traits& traits);

// The queue and the memory of one frame in flight. The graph and the ops outlive it.
class Slot {
 public:
  Slot(Device& device, const haarness_graph& graph, std::span<const std::unique_ptr<Op>> ops);

  void submit(const haarness_frame& frame);
  void wait();
  sdk::List list(int value) const noexcept;

 private:
  // An array of the graph.
  struct Value {
    int index;
    haarness_role role;
    haarness_shape shape;
    Memory own;                 // where it is, unless the frame's buffer is on the device
    haarness_buffer outside{};  // the frame's buffer
  };

  // Points the ops at this frame's memory. Mostly that is the last frame's, and nothing is done.
  void bind();
  void run();
  void transfer(haarness_role role, haarness_memory kinds);

  const Traits* traits_;
  std::span<const std::unique_ptr<Op>> ops_;
  std::vector<Value> arrays_;
  std::map<int, HitList> lists_;
  std::array<Memory, scratch_count> scratch_;
  Bindings bindings_;
  bool loaded_ = false;           // whether the queue's launches match the bindings
  std::unique_ptr<Queue> queue_;  // last, so that it finishes before the memory goes
};

}  // namespace haarness::gpu
