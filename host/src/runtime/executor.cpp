#include "runtime/executor.hpp"

#include <fmt/format.h>

#include <utility>

namespace haarness {

Executor::Executor(const Pipeline& pipeline, Size size, Placer& placer, int64_t frames)
    : pipeline_(std::make_shared<BoundPipeline>(pipeline, size)),
      segments_(placer.place(pipeline_->graph, frames)),
      allocators_(pipeline_->graph.values.size()) {
  while (overlapped_ + 1 < segments_.size() && segments_[overlapped_].backend.slots() == 1) {
    ++overlapped_;
  }
  in_flight_.resize(segments_.empty() ? 1 : segments_[overlapped_].backend.slots());

  for (const PlannedSegment& planned : segments_) {
    const Segment& segment = planned.segment;
    buffers_.emplace_back(planned.backend.slots(), std::vector<Buffer>(segment.values.size()));
    for (size_t local = 0; local < segment.values.size(); ++local) {
      if (segment.graph.values[local].role == HAARNESS_INTERNAL) continue;
      // Only a backend with a device gains from memory of its own.
      const PlannedSegment*& allocator = allocators_[segment.values[local]];
      if (!allocator || allocator->backend.device_memory() == HAARNESS_HOST) allocator = &planned;
    }
  }
}

std::string Executor::placement() const {
  Names parts;
  for (const PlannedSegment& planned : segments_) {
    Names stages;
    for (const int node : planned.segment.nodes) {
      stages.push_back(pipeline_->names[pipeline_->node_steps[node]]);
    }
    parts.push_back(fmt::format("{} on {} ({})", fmt::join(stages, ", "), planned.backend.name(),
                                planned.backend.description()));
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::unique_ptr<Frame> Executor::allocate() const {
  auto frame = std::make_unique<Frame>();
  frame->pipeline = pipeline_;
  for (size_t index = 0; const Graph::Value& value : pipeline_->graph.values) {
    Array& array = frame->values.emplace_back().array;
    const PlannedSegment* allocator = allocators_[index++];
    if (value.shape.type == HAARNESS_LIST) continue;
    if (allocator) {
      array = allocator->backend.allocate(value.shape, HAARNESS_PINNED);
    } else if (value.role == HAARNESS_INPUT) {
      array = Array(value.shape);
    }
  }
  return frame;
}

std::shared_ptr<Frame> Executor::acquire() {
  std::unique_ptr<Frame> frame;
  if (const std::scoped_lock lock(pool_->mutex); !pool_->idle.empty()) {
    frame = std::move(pool_->idle.back());
    pool_->idle.pop_back();
  }
  if (!frame) frame = allocate();
  return {frame.release(), [pool = pool_](Frame* used) {
            const std::scoped_lock lock(pool->mutex);
            pool->idle.emplace_back(used);
          }};
}

void Executor::start(size_t segment, int slot, const Frame& frame) {
  PlannedSegment& planned = segments_[segment];
  std::vector<Buffer>& buffers = buffers_[segment][slot];
  for (size_t local = 0; const ValueId value : planned.segment.values) {
    Buffer& buffer = buffers[local++] = frame.values[value].array.buffer();
    // What another backend pinned is plain memory to this one.
    if (allocators_[value] && allocators_[value]->segment.owner != planned.segment.owner) {
      buffer.memory = HAARNESS_HOST;
    }
  }
  planned.plan.submit(slot, buffers);
}

void Executor::finish(size_t segment, int slot, Frame& frame) {
  PlannedSegment& planned = segments_[segment];
  planned.plan.wait(slot);
  for (ValueId local = 0; const Graph::Value& value : planned.segment.graph.values) {
    if (value.shape.type == HAARNESS_LIST && value.role == HAARNESS_OUTPUT) {
      const auto hits = planned.plan.list<haarness_hit>(slot, local);
      frame.values[planned.segment.values[local]].hits.assign(hits.begin(), hits.end());
    }
    ++local;
  }
}

void Executor::submit(int slot, std::shared_ptr<Frame> frame) {
  for (size_t segment = 0; segment < overlapped_; ++segment) {
    start(segment, 0, *frame);
    finish(segment, 0, *frame);
  }
  if (!segments_.empty()) start(overlapped_, slot, *frame);
  in_flight_[slot] = std::move(frame);
}

std::shared_ptr<Frame> Executor::wait(int slot) {
  std::shared_ptr<Frame> frame = std::move(in_flight_[slot]);
  if (!segments_.empty()) finish(overlapped_, slot, *frame);
  for (size_t segment = overlapped_ + 1; segment < segments_.size(); ++segment) {
    start(segment, 0, *frame);
    finish(segment, 0, *frame);
  }
  return frame;
}

}  // namespace haarness
