#include "runtime/executor.hpp"

#include <fmt/format.h>

#include <cstring>
#include <utility>

namespace haarness {

Executor::Executor(const Pipeline& pipeline, const Format& format, Placer& placer, int64_t frames)
    : pipeline_(std::make_shared<BoundPipeline>(pipeline, format)),
      graph_(pipeline_->graph, placer, frames) {
  const std::vector<PlannedSegment>& segments = graph_.segments();
  while (overlapped_ + 1 < segments.size() && segments[overlapped_].slots == 1) ++overlapped_;
  int slots = segments.empty() ? 1 : segments[overlapped_].slots;
  for (const Carry& carry : pipeline_->carries) {
    if (!graph_.is_used(carry.to)) continue;
    const Array& blank = blanks_[carry.to] = Array(pipeline_->graph.values[carry.to].shape);
    std::memset(blank.buffer().data, 0, Array::size_bytes(blank.shape()));
    // A frame that needs an image computed for an earlier one cannot start until that is done.
    if (carry.from != first_image) slots = 1;
  }
  in_flight_.resize(slots);
}

std::string Executor::placement() const {
  Names parts;
  for (const PlannedSegment& planned : graph_.segments()) {
    Names stages;
    for (const int node : planned.segment.nodes) {
      const std::string& stage = pipeline_->names[pipeline_->node_steps[node]];
      if (stages.empty() || stages.back() != stage) stages.push_back(stage);
    }
    parts.push_back(fmt::format("{} on {} ({})", fmt::join(stages, ", "), planned.backend.name(),
                                planned.backend.description()));
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::unique_ptr<Frame> Executor::allocate() const {
  auto frame = std::make_unique<Frame>();
  frame->pipeline = pipeline_;
  frame->values.resize(pipeline_->graph.values.size());
  for (ValueId id = 0; id < std::ssize(frame->values); ++id) {
    if (const auto constant = pipeline_->constants.find(id);
        constant != pipeline_->constants.end()) {
      frame->values[id].buffer = constant->second.buffer();
    } else if (!blanks_.contains(id)) {
      frame->values[id].own(graph_.allocate(id));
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

void Executor::lend_earlier_values(const std::shared_ptr<Frame>& frame) {
  for (const Carry& carry : pipeline_->carries) {
    const Frame* earlier = earlier_[static_cast<size_t>(carry.frame)].get();
    Value& value = frame->values[carry.to];
    value.missing = earlier == nullptr;
    if (!graph_.is_used(carry.to)) continue;
    value.buffer = earlier ? earlier->values[carry.from].buffer : blanks_[carry.to].buffer();
    // Another segment's backend may be the one that pinned it.
    if (graph_.segments().size() > 1) value.buffer.memory = HAARNESS_HOST;
  }
}

// What only the host compares is needed after the frame is done, and so never holds it up. It is
// copied because the record may outlive the earlier frame.
void Executor::copy_earlier_results(const Slot& slot) const {
  for (const Carry& carry : pipeline_->carries) {
    const Frame* earlier = slot.earlier[static_cast<size_t>(carry.frame)].get();
    if (earlier == nullptr || graph_.is_used(carry.to)) continue;
    const Array& result = earlier->values[carry.from].array;
    copy_rows(result.shape(), result.buffer(), slot.frame->values[carry.to].buffer);
  }
}

void Executor::submit(int slot, std::shared_ptr<Frame> frame) {
  lend_earlier_values(frame);
  graph_.run(frame->values, 0, overlapped_);
  if (!graph_.segments().empty()) graph_.start(overlapped_, slot, frame->values);
  in_flight_[slot] = {std::move(frame), earlier_};
  for (const Carry& carry : pipeline_->carries) {
    std::shared_ptr<const Frame>& kept = earlier_[static_cast<size_t>(carry.frame)];
    if (!kept || carry.frame == Earlier::previous) kept = in_flight_[slot].frame;
  }
}

std::shared_ptr<Frame> Executor::wait(int slot) {
  const Slot landed = std::exchange(in_flight_[slot], {});
  if (!graph_.segments().empty()) graph_.finish(overlapped_, slot, landed.frame->values);
  graph_.run(landed.frame->values, overlapped_ + 1, graph_.segments().size());
  copy_earlier_results(landed);
  return landed.frame;
}

}  // namespace haarness
