#include "graph/graph.hpp"

#include <fmt/format.h>

#include <limits>
#include <utility>

#include "core/error.hpp"

namespace haarness {
namespace {

ValueId add_value(Graph& graph, const Shape& shape, haarness_role role) {
  constexpr size_t most = std::numeric_limits<int32_t>::max();
  if (shape.type != HAARNESS_LIST &&
      (shape.width < 1 || shape.height < 1 || sdk::element_count(shape) > most)) {
    throw Error(Fault::usage, fmt::format("an array of {}x{} must have 1 to {} elements",
                                          shape.width, shape.height, most));
  }
  graph.values.push_back({shape, role});
  return static_cast<ValueId>(graph.values.size() - 1);
}

}  // namespace

ValueId Graph::add_input(const Shape& shape) { return add_value(*this, shape, HAARNESS_INPUT); }

std::vector<ValueId> Graph::add_node(std::string op, std::shared_ptr<const void> params,
                                     std::vector<ValueId> inputs,
                                     const std::vector<std::optional<Shape>>& outputs) {
  std::vector<ValueId> ids;
  ids.reserve(outputs.size());
  for (const std::optional<Shape>& shape : outputs) {
    ids.push_back(shape ? add_value(*this, *shape, HAARNESS_INTERNAL) : HAARNESS_ABSENT);
  }
  nodes.push_back({std::move(op), std::move(params), std::move(inputs), ids});
  return ids;
}

void Graph::export_value(ValueId value) {
  if (values[value].role == HAARNESS_INTERNAL) values[value].role = HAARNESS_OUTPUT;
}

GraphView::GraphView(Graph graph) : graph_(std::move(graph)) {
  for (const Graph::Value& value : graph_.values) {
    values_.push_back({sizeof(haarness_value), value.role, value.shape});
  }
  for (const Graph::Node& node : graph_.nodes) {
    nodes_.push_back({sizeof(haarness_node), node.op.c_str(), node.params.get(), node.inputs.data(),
                      node.outputs.data(), static_cast<int32_t>(node.inputs.size()),
                      static_cast<int32_t>(node.outputs.size())});
  }
  for (const haarness_value& value : values_) value_pointers_.push_back(&value);
  for (const haarness_node& node : nodes_) node_pointers_.push_back(&node);
  view_ = {sizeof view_, value_pointers_.data(), node_pointers_.data(),
           static_cast<int32_t>(values_.size()), static_cast<int32_t>(nodes_.size())};
}

}  // namespace haarness
