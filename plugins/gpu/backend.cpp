#include "backend.hpp"

#include <haarness/sdk/arrays.hpp>

#include <deque>

#include "op.hpp"
#include "ops/general.hpp"
#include "slot.hpp"

namespace haarness::gpu {
namespace {

const OpKind* kind_of(const sdk::Node& node) {
  if (const OpKind* kind = general_kind_of(node)) return kind;
  for (const OpKind* kind :
       {&detect_op, &equalize_op, &histogram_op, &integral_op, &resize_op, &stats_op}) {
    if (node.op() == kind->name) return kind;
  }
  return nullptr;
}

class Plan : public sdk::Plan {
 public:
  Plan(Device& device, const haarness_graph& graph, int slots) {
    Uploader upload(device);
    for (int index = 0; index < graph.node_count; ++index) {
      const sdk::Node node(graph, index);
      ops_.push_back(kind_of(node)->make(node, upload));
    }
    for (int slot = 0; slot < slots; ++slot) slots_.emplace_back(device, graph, ops_);
  }

  void submit(int slot, const haarness_frame& frame) override { slots_[slot].submit(frame); }
  void wait(int slot) override { slots_[slot].wait(); }
  sdk::List list(int slot, int value) noexcept override { return slots_[slot].list(value); }

 private:
  std::vector<std::unique_ptr<Op>> ops_;
  std::deque<Slot> slots_;
};

}  // namespace

Backend::Backend(std::unique_ptr<Device> device)
    : device_(std::move(device)), copy_queue_(device_->make_queue()) {}

sdk::Cost Backend::cost(double start_seconds, const haarness_graph& graph) {
  constexpr double command_seconds = 1e-5;
  constexpr double pageable_bytes_per_second = 8e9;
  sdk::Cost cost{start_seconds, 0};
  for (const haarness_value* value : std::span(graph.values, graph.value_count)) {
    if (value->role == HAARNESS_INTERNAL) continue;
    const double bytes = static_cast<double>(sdk::row_bytes(value->shape)) * value->shape.height;
    cost.frame_seconds += command_seconds + bytes / pageable_bytes_per_second;
  }
  for (int index = 0; index < graph.node_count; ++index) {
    const sdk::Node node(graph, index);
    if (const OpKind* kind = kind_of(node)) {
      cost.frame_seconds += command_seconds + kind->seconds_per_item * sdk::work_items(node);
    }
  }
  return cost;
}

std::optional<size_t> Backend::chosen_device(const sdk::Request& request, size_t count) {
  const std::optional<std::string> setting = request.setting("device");
  if (!setting) return std::nullopt;
  const size_t index = std::stoul(*setting);
  if (index < count) return index;
  throw sdk::Failure(HAARNESS_UNAVAILABLE, "there is no device " + *setting + "; the last is " +
                                               std::to_string(count - 1));
}

std::optional<std::string> Backend::declines(const sdk::Node& node) const {
  const OpKind* kind = kind_of(node);
  if (kind == nullptr) return "it has no such op";
  return kind->declines ? kind->declines(node, device_->traits()) : std::nullopt;
}

std::unique_ptr<sdk::Plan> Backend::plan(const haarness_graph& graph, int slots) {
  return std::make_unique<Plan>(*device_, graph, slots);
}

void* Backend::allocate(haarness_memory memory, size_t bytes) {
  check_reachable({memory, nullptr, 0, 0}, device_->traits());
  return device_->allocate(memory, bytes);
}

void Backend::release(haarness_memory memory, void* data) noexcept {
  device_->release(memory, data);
}

void Backend::copy(const haarness_shape& shape, const haarness_buffer& from,
                   const haarness_buffer& to) {
  check_reachable(from, device_->traits());
  check_reachable(to, device_->traits());
  const std::lock_guard lock(copy_mutex_);
  copy_queue_->copy(sdk::row_bytes(shape), shape.height, from, to);
  copy_queue_->finish();
}

}  // namespace haarness::gpu
