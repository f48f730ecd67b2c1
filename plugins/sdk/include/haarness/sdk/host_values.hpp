// The values of a graph, for a plan that computes in host memory during `submit`.
#pragma once

#include <haarness/ops.h>
#include <haarness/plugin.h>
#include <haarness/sdk/arrays.hpp>
#include <haarness/sdk/backend.hpp>

#include <memory>
#include <vector>

namespace haarness::sdk {

// Owns the internal arrays, which all slots share, and each slot's lists of hits.
class HostValues {
 public:
  HostValues(const haarness_graph& graph, int slots)
      : graph_(&graph), buffers_(graph.value_count), hits_(slots * graph.value_count) {
    for (int index = 0; index < graph.value_count; ++index) {
      const haarness_value& value = *graph.values[index];
      if (value.role != HAARNESS_INTERNAL || value.shape.type == HAARNESS_LIST) continue;
      const size_t stride_bytes = row_bytes(value.shape);
      internal_.push_back(
          std::make_unique_for_overwrite<std::byte[]>(stride_bytes * value.shape.height));
      buffers_[index] = {HAARNESS_HOST, internal_.back().get(), 0, stride_bytes};
    }
  }

  // Makes `plane` and `hits` refer to this frame.
  void bind(int slot, const haarness_frame& frame) {
    slot_ = slot;
    for (int index = 0; index < graph_->value_count; ++index) {
      const haarness_value& value = *graph_->values[index];
      if (value.role == HAARNESS_INTERNAL || value.shape.type == HAARNESS_LIST) continue;
      if (frame.buffers[index].memory > HAARNESS_PINNED) {
        throw Failure(HAARNESS_UNSUPPORTED, "it takes host memory only");
      }
      buffers_[index] = frame.buffers[index];
    }
  }

  // Empty for HAARNESS_ABSENT.
  template <class T>
  Plane<T> plane(int value) const {
    if (value == HAARNESS_ABSENT) return {};
    return {graph_->values[value]->shape, buffers_[value]};
  }

  std::vector<haarness_hit>& hits(int value) { return hits_[slot_ * graph_->value_count + value]; }

  List list(int slot, int value) const noexcept {
    const std::vector<haarness_hit>& hits = hits_[slot * graph_->value_count + value];
    return {hits.data(), hits.size()};
  }

 private:
  const haarness_graph* graph_;
  std::vector<std::unique_ptr<std::byte[]>> internal_;
  std::vector<haarness_buffer> buffers_;
  std::vector<std::vector<haarness_hit>> hits_;
  int slot_ = 0;
};

}  // namespace haarness::sdk
