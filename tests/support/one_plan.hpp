#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "graph/ops.hpp"
#include "plugin/backend.hpp"

namespace haarness::test {

// A plan that returns its outputs into arrays that it owns.
class OnePlan {
 public:
  // `add_ops(graph, input)` builds the graph from its first input. The outputs are those that it
  // exports, or else every node's.
  template <class AddOps>
  OnePlan(const Backend& backend, const Shape& input, const AddOps& add_ops)
      : plan_(backend, build(input, add_ops)) {
    for (const auto& [shape, role] : plan_.graph().values) {
      const auto id = static_cast<ValueId>(buffers_.size());
      const Array array =
          role == HAARNESS_OUTPUT && shape.type != HAARNESS_LIST ? Array(shape) : Array();
      buffers_.push_back(array.buffer());
      if (role == HAARNESS_INPUT) inputs_.push_back(id);
      if (role == HAARNESS_OUTPUT) outputs_.emplace_back(id, array);
    }
  }

  // Every input after the first gets `second`.
  OnePlan& run(const Array& first, const Array& second = {}) {
    for (const ValueId id : inputs_) buffers_[id] = (id == 0 ? first : second).buffer();
    plan_.submit(0, buffers_);
    plan_.wait(0);
    return *this;
  }

  // Outputs count from 0, in the order that they were added.
  int output_count() const { return static_cast<int>(outputs_.size()); }
  const Array& output(int index = 0) const { return outputs_[index].second; }
  std::span<const haarness_hit> hits(int index = 0) const {
    return plan_.list<haarness_hit>(0, outputs_[index].first);
  }

 private:
  template <class AddOps>
  static Graph build(const Shape& input, const AddOps& add_ops) {
    Graph graph;
    add_ops(graph, graph.add_input(input));
    if (std::ranges::count(graph.values, HAARNESS_OUTPUT, &Graph::Value::role) == 0) {
      for (ValueId id = 0; id < std::ssize(graph.values); ++id) graph.export_value(id);
    }
    return graph;
  }

  Plan plan_;
  std::vector<Buffer> buffers_;
  std::vector<ValueId> inputs_;
  std::vector<std::pair<ValueId, Array>> outputs_;
};

// From an image to its grouped boxes.
class Detector {
 public:
  Detector(const Backend& backend, std::shared_ptr<const Cascade> cascade, const Shape& image,
           const SearchOptions& options)
      : search_(std::make_shared<const Search>(std::move(cascade), Size{image.width, image.height},
                                               options)),
        plan_(backend, image,
              [this](Graph& graph, ValueId input) { add_detect(graph, input, search_); }) {}

  std::vector<Detection> operator()(const Array& image) {
    return search_->detections(plan_.run(image).hits());
  }

 private:
  std::shared_ptr<const Search> search_;
  OnePlan plan_;
};

}  // namespace haarness::test
