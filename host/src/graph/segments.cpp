#include "graph/segments.hpp"

#include <algorithm>
#include <utility>

namespace haarness {
namespace {

// The segment's own index for a value of the whole graph, which is added in `role` if it is new.
ValueId localize(Segment& segment, const Graph& whole, ValueId value, haarness_role role) {
  if (value == HAARNESS_ABSENT) return value;
  const auto known = std::ranges::find(segment.values, value);
  if (known != segment.values.end()) return static_cast<ValueId>(known - segment.values.begin());
  segment.values.push_back(value);
  segment.graph.values.push_back({whole.values[value].shape, role});
  return static_cast<ValueId>(segment.values.size() - 1);
}

}  // namespace

std::vector<Segment> cut_into_segments(const Graph& graph, std::span<const int> owners) {
  constexpr int caller = -1;
  std::vector<Segment> segments;
  std::vector<int> producers(graph.values.size(), caller);
  for (int index = 0; Graph::Node node : graph.nodes) {
    int earliest = 0;
    for (const ValueId input : node.inputs) {
      if (input != HAARNESS_ABSENT) earliest = std::max(earliest, producers[input]);
    }
    int home = static_cast<int>(segments.size()) - 1;
    while (home >= earliest && segments[home].owner != owners[index]) --home;
    if (home < earliest) {
      home = static_cast<int>(segments.size());
      segments.push_back({owners[index]});
    }

    Segment& segment = segments[home];
    for (ValueId& input : node.inputs) {
      if (input != HAARNESS_ABSENT && producers[input] != caller && producers[input] != home) {
        Segment& producer = segments[producers[input]];
        producer.graph.export_value(localize(producer, graph, input, HAARNESS_OUTPUT));
      }
      input = localize(segment, graph, input, HAARNESS_INPUT);
    }
    for (ValueId& output : node.outputs) {
      if (output == HAARNESS_ABSENT) continue;
      producers[output] = home;
      output = localize(segment, graph, output, graph.values[output].role);
    }
    segment.graph.nodes.push_back(std::move(node));
    segment.nodes.push_back(index++);
  }
  return segments;
}

}  // namespace haarness
