#include "runtime/placed_graph.hpp"

namespace haarness {

PlacedGraph::PlacedGraph(const Graph& graph, Placer& placer, int64_t frames)
    : values_(graph.values), segments_(placer.place(graph, frames)), allocators_(values_.size()) {
  for (const PlannedSegment& planned : segments_) {
    const Segment& segment = planned.segment;
    buffers_.emplace_back(planned.slots, std::vector<Buffer>(segment.values.size()));
    for (size_t local = 0; local < segment.values.size(); ++local) {
      if (segment.graph.values[local].role == HAARNESS_INTERNAL) continue;
      // Only a backend with a device gains from memory of its own.
      const PlannedSegment*& allocator = allocators_[segment.values[local]];
      if (!allocator || allocator->backend.device_memory() == HAARNESS_HOST) allocator = &planned;
    }
  }
}

Array PlacedGraph::allocate(ValueId value) const {
  const auto& [shape, role] = values_[value];
  if (shape.type == HAARNESS_LIST) return {};
  if (is_used(value)) return allocators_[value]->backend.allocate(shape, HAARNESS_PINNED);
  return role == HAARNESS_INPUT ? Array(shape) : Array();
}

void PlacedGraph::start(size_t segment, int slot, std::span<const Value> values) {
  PlannedSegment& planned = segments_[segment];
  std::vector<Buffer>& buffers = buffers_[segment][slot];
  for (size_t local = 0; const ValueId value : planned.segment.values) {
    Buffer& buffer = buffers[local++] = values[value].buffer;
    // What another backend pinned is plain memory to this one.
    if (buffer.memory == HAARNESS_PINNED && is_used(value) &&
        allocators_[value]->segment.owner != planned.segment.owner) {
      buffer.memory = HAARNESS_HOST;
    }
  }
  planned.plan.submit(slot, buffers);
}

void PlacedGraph::finish(size_t segment, int slot, std::span<Value> values) {
  PlannedSegment& planned = segments_[segment];
  planned.plan.wait(slot);
  for (ValueId local = 0; const Graph::Value& value : planned.segment.graph.values) {
    if (value.shape.type == HAARNESS_LIST && value.role == HAARNESS_OUTPUT) {
      const auto hits = planned.plan.list<haarness_hit>(slot, local);
      values[planned.segment.values[local]].hits.assign(hits.begin(), hits.end());
    }
    ++local;
  }
}

void PlacedGraph::run(std::span<Value> values, size_t begin, size_t end) {
  for (size_t segment = begin; segment < end; ++segment) {
    start(segment, 0, values);
    finish(segment, 0, values);
  }
}

}  // namespace haarness
