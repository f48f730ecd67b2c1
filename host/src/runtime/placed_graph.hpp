#pragma once

#include <span>
#include <vector>

#include "results/value.hpp"
#include "runtime/placement.hpp"

namespace haarness {

// A graph whose segments are planned, for one thread at a time. Each `values` has an entry for
// every value of the whole graph.
class PlacedGraph {
 public:
  // `frames` is how many are expected, for Placer::place.
  PlacedGraph(const Graph& graph, Placer& placer, int64_t frames);

  const std::vector<PlannedSegment>& segments() const { return segments_; }
  // Whether some plan reads or writes the value's buffer.
  bool is_used(ValueId value) const { return allocators_[value] != nullptr; }
  // Host memory for the value, pinned where that helps. Empty for a list, and for a value that
  // stays inside a plan. Any thread may call this.
  Array allocate(ValueId value) const;

  void start(size_t segment, int slot, std::span<const Value> values);
  void finish(size_t segment, int slot, std::span<Value> values);
  // Starts and finishes the segments from `begin` up to `end`, one after the other.
  void run(std::span<Value> values, size_t begin, size_t end);

 private:
  std::vector<Graph::Value> values_;
  std::vector<PlannedSegment> segments_;
  // For each value that leaves a plan, the segment whose backend allocates it.
  std::vector<const PlannedSegment*> allocators_;
  // For each segment and slot, what was last submitted.
  std::vector<std::vector<std::vector<Buffer>>> buffers_;
};

}  // namespace haarness
