#include "runtime/pipeline.hpp"

namespace haarness {

BoundPipeline::BoundPipeline(const Pipeline& pipeline, Size size)
    : names(names_of(pipeline.steps)) {
  graph.add_input({HAARNESS_U8, size.width, size.height});
  for (const Step& step : pipeline.steps) {
    const ValueId input = step.input == Step::source ? first_image : bindings[step.input].arrays[0];
    const Binding& binding = bindings.emplace_back(step.stage.bind(graph, input));
    node_steps.resize(graph.nodes.size(), static_cast<int>(bindings.size() - 1));
    if (!step.keep_arrays) continue;
    for (const ValueId array : binding.arrays) graph.export_value(array);
  }
}

}  // namespace haarness
