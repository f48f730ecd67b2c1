#pragma once

#include <span>
#include <vector>

#include "graph/graph.hpp"

namespace haarness {

// A part of a graph that one backend runs as one plan.
struct Segment {
  int owner = 0;
  // What it reads from outside is an input; what others or the caller read from it is an output.
  Graph graph = {};
  // For each of its values and nodes, the index in the whole graph.
  std::vector<ValueId> values = {};
  std::vector<int> nodes = {};
};

// `owners` names a backend for each node. A segment needs only the outputs of earlier ones, and a
// node joins its owner's latest segment wherever that order allows.
std::vector<Segment> cut_into_segments(const Graph& graph, std::span<const int> owners);

}  // namespace haarness
