#pragma once

#include <utility>
#include <vector>

#include "graph/ops.hpp"
#include "plugin/backend.hpp"

namespace haarness::test {

// A plan with one input, which returns every node's outputs into arrays that it owns.
class OnePlan {
 public:
  // `add_ops(graph, input)` builds the rest of the graph.
  template <class AddOps>
  OnePlan(const Backend& backend, const Shape& input, const AddOps& add_ops)
      : plan_(backend, build(input, add_ops)) {
    for (const Graph::Value& value : plan_.graph().values) {
      const bool owned = value.role == HAARNESS_OUTPUT && value.shape.type != HAARNESS_LIST;
      arrays_.push_back(owned ? Array(value.shape) : Array());
      buffers_.push_back(arrays_.back().buffer());
    }
  }

  OnePlan& run(const Array& input) {
    buffers_[0] = input.buffer();
    plan_.submit(0, buffers_);
    plan_.wait(0);
    return *this;
  }

  // Outputs count from 0, in the order that they were added.
  const Array& output(int index = 0) const { return arrays_[index + 1]; }
  std::span<const haarness_hit> hits(int index = 0) const {
    return plan_.list<haarness_hit>(0, index + 1);
  }

 private:
  template <class AddOps>
  static Graph build(const Shape& input, const AddOps& add_ops) {
    Graph graph;
    add_ops(graph, graph.add_input(input));
    for (ValueId id = 0; id < std::ssize(graph.values); ++id) graph.export_value(id);
    return graph;
  }

  Plan plan_;
  std::vector<Array> arrays_;
  std::vector<Buffer> buffers_;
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
