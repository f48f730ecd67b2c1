// Reading the host's graph from C++. These are views: the host owns what they point to.
#pragma once

#include <haarness/ops.h>
#include <haarness/plugin.h>

#include <cmath>
#include <limits>
#include <span>
#include <string_view>

namespace haarness::sdk {

class Node {
 public:
  Node(const haarness_graph& graph, int index) : graph_(&graph), node_(graph.nodes[index]) {}

  std::string_view op() const { return node_->op; }
  template <class Params>
  const Params& params() const {
    return *static_cast<const Params*>(node_->params);
  }

  std::span<const int32_t> inputs() const {
    return {node_->inputs, static_cast<size_t>(node_->input_count)};
  }
  std::span<const int32_t> outputs() const {
    return {node_->outputs, static_cast<size_t>(node_->output_count)};
  }
  int input(int index = 0) const { return node_->inputs[index]; }
  int output(int index = 0) const { return node_->outputs[index]; }
  const haarness_shape& input_shape(int index = 0) const {
    return graph_->values[input(index)]->shape;
  }
  const haarness_shape& output_shape(int index = 0) const {
    return graph_->values[output(index)]->shape;
  }

 private:
  const haarness_graph* graph_;
  const haarness_node* node_;
};

inline std::span<const haarness_level> levels_of(const haarness_detect_params& params) {
  return {params.levels, static_cast<size_t>(params.level_count)};
}

inline std::span<const haarness_stage> stages_of(const haarness_cascade& cascade) {
  return {cascade.stages, static_cast<size_t>(cascade.stage_count)};
}

inline std::span<const haarness_tree> trees_of(const haarness_cascade& cascade,
                                               const haarness_stage& stage) {
  return {cascade.trees + stage.first_tree, static_cast<size_t>(stage.tree_count)};
}

inline std::span<const haarness_rect> rects_of(const haarness_split& split) {
  return {split.rects, static_cast<size_t>(split.rect_count)};
}

// Whether a Haar feature's weighted sum in f32 always equals the one in int32.
inline bool has_integer_weights(const haarness_split& split) {
  double largest = 0;
  for (const haarness_rect& rect : rects_of(split)) {
    if (rect.weight != std::trunc(rect.weight)) return false;
    largest += 255.0 * std::abs(rect.weight) * rect.width * rect.height * (split.tilted ? 2 : 1);
  }
  return largest <= 1 << std::numeric_limits<float>::digits;
}

// The size of a node's job, for cost estimates: windows for `detect`, otherwise elements read.
inline double work_items(const Node& node) {
  if (node.op() != HAARNESS_OP_DETECT) {
    return static_cast<double>(node.input_shape().width) * node.input_shape().height;
  }
  double windows = 0;
  for (const haarness_level& level : levels_of(node.params<haarness_detect_params>())) {
    windows += static_cast<double>(level.columns) * level.rows;
  }
  return windows;
}

}  // namespace haarness::sdk
