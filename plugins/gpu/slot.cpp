#include "slot.hpp"

#include <haarness/sdk/arrays.hpp>

#include <cstring>

namespace haarness::gpu {

void check_reachable(const haarness_buffer& buffer, const Traits& traits) {
  if ((buffer.memory & (HAARNESS_HOST | HAARNESS_PINNED | traits.memory)) == 0) {
    throw sdk::Failure(HAARNESS_UNSUPPORTED, "a buffer is in the memory of another kind of device");
  }
}

Slot::Slot(Device& device, const haarness_graph& graph, std::span<const std::unique_ptr<Op>> ops)
    : traits_(&device.traits()), ops_(ops), queue_(device.make_queue()) {
  for (int index = 0; index < graph.value_count; ++index) {
    const haarness_value& value = *graph.values[index];
    if (value.shape.type == HAARNESS_LIST) {
      lists_.emplace(index, device);
    } else {
      const size_t bytes = sdk::row_bytes(value.shape) * value.shape.height;
      arrays_.push_back({index, value.role, value.shape, allocate(device, bytes)});
    }
  }
  for (int i = 0; i < scratch_count; ++i) {
    size_t bytes = 0;
    for (const auto& op : ops) bytes = std::max(bytes, op->scratch_bytes()[i]);
    scratch_[i] = allocate(device, bytes);
    bindings_.scratch[i] = scratch_[i].get();
  }
  bindings_.values.resize(graph.value_count);
  bind();
}

// After a failure the host may free the frame, so no transfer may be left running.
void Slot::submit(const haarness_frame& frame) try {
  for (Value& array : arrays_) {
    if (array.role == HAARNESS_INTERNAL) continue;
    check_reachable(frame.buffers[array.index], *traits_);
    array.outside = frame.buffers[array.index];
    // A new cl_mem can have the address of a freed one, and must still be given to the kernels.
    if (array.outside.memory == HAARNESS_OPENCL) loaded_ = false;
  }
  bind();
  transfer(HAARNESS_INPUT, HAARNESS_HOST | HAARNESS_PINNED);
  run();
  transfer(HAARNESS_OUTPUT, HAARNESS_PINNED);
} catch (...) {
  queue_->drain();
  throw;
}

void Slot::wait() try {
  queue_->finish();
  bool grown = false;
  for (auto& [index, list] : lists_) grown |= list.grow_if_full();
  if (grown) {
    bind();
    run();
  }
  // A download to pageable memory blocks, so it is left until now.
  transfer(HAARNESS_OUTPUT, HAARNESS_HOST);
  queue_->finish();
  for (auto& [index, list] : lists_) list.finish_download(*queue_);
} catch (...) {
  queue_->drain();
  throw;
}

sdk::List Slot::list(int value) const noexcept {
  const auto found = lists_.find(value);
  return found == lists_.end() ? sdk::List{} : found->second.hits();
}

void Slot::bind() {
  const auto set = [&](int index, const View& view) {
    static_assert(std::has_unique_object_representations_v<View>);
    if (std::memcmp(&bindings_.values[index], &view, sizeof view) != 0) loaded_ = false;
    bindings_.values[index] = view;
  };
  for (const Value& array : arrays_) {
    const haarness_buffer buffer = array.outside.memory == traits_->memory
                                       ? array.outside
                                       : buffer_of(array.own, sdk::row_bytes(array.shape));
    set(array.index,
        {buffer.data,
         {buffer.offset_bytes, buffer.stride_bytes, array.shape.width, array.shape.height}});
  }
  for (const auto& [index, list] : lists_) set(index, list.view());
  if (loaded_) return;
  std::vector<Launch> launches;
  for (const auto& op : ops_) op->record(bindings_, launches);
  queue_->load(std::move(launches));
  loaded_ = true;
}

void Slot::run() {
  queue_->run();
  for (auto& [index, list] : lists_) list.start_download(*queue_);
}

void Slot::transfer(haarness_role role, haarness_memory kinds) {
  for (const Value& array : arrays_) {
    if (array.role != role || (array.outside.memory & kinds) == 0) continue;
    const size_t row_bytes = sdk::row_bytes(array.shape);
    const haarness_buffer own = buffer_of(array.own, row_bytes);
    const bool up = role == HAARNESS_INPUT;
    queue_->copy(row_bytes, array.shape.height, up ? array.outside : own, up ? own : array.outside);
  }
}

}  // namespace haarness::gpu
