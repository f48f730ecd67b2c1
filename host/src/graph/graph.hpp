#pragma once

#include <haarness/plugin.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/array.hpp"

namespace haarness {

using ValueId = int32_t;

// Ops and the arrays between them, for one input geometry. graph/ops.hpp adds the built-in ops.
struct Graph {
  struct Value {
    Shape shape;
    haarness_role role;
  };
  struct Node {
    std::string op;
    std::shared_ptr<const void> params;  // the op's C struct, which keeps its pointers alive
    std::vector<ValueId> inputs;
    std::vector<ValueId> outputs;  // HAARNESS_ABSENT for one that is not wanted
  };

  std::vector<Value> values;
  std::vector<Node> nodes;

  // Both throw where an array would have no elements, or 2^31 or more.
  ValueId add_input(const Shape& shape);
  // The outputs are internal until `export_value` is called on them.
  std::vector<ValueId> add_node(std::string op, std::shared_ptr<const void> params,
                                std::vector<ValueId> inputs,
                                const std::vector<std::optional<Shape>>& outputs);
  // Makes a node's output an output of the graph. An input stays an input.
  void export_value(ValueId value);
};

// A graph in the form that plugins read. It keeps its own copy.
class GraphView {
 public:
  explicit GraphView(Graph graph);
  GraphView(const GraphView&) = delete;
  GraphView& operator=(const GraphView&) = delete;

  const Graph& graph() const { return graph_; }
  const haarness_graph* get() const { return &view_; }

 private:
  Graph graph_;
  std::vector<haarness_value> values_;
  std::vector<haarness_node> nodes_;
  std::vector<const haarness_value*> value_pointers_;
  std::vector<const haarness_node*> node_pointers_;
  haarness_graph view_{};
};

}  // namespace haarness
