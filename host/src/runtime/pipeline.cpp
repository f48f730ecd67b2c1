#include "runtime/pipeline.hpp"

namespace haarness {

BoundPipeline::BoundPipeline(const Pipeline& pipeline, const Format& its_format)
    : format(its_format), states_bits(pipeline.source.full_depth), names(names_of(pipeline.steps)) {
  graph.add_input(format.shape());
  if (pipeline.source.rgb) {
    if (format.width > INT32_MAX / 3) refuse("the image is too wide to have colour");
    rgb = graph.add_input(format.rgb_shape());
  }
  for (const Step& step : pipeline.steps) {
    try {
      bindings.push_back(step.stage.bind(site_for(step)));
    } catch (const PlacedError&) {
      throw;
    } catch (const Error& error) {
      const bool is_too_deep = states_bits && format.type == HAARNESS_U16 &&
                               std::string_view(error.what()).ends_with("must be u8");
      throw PlacedError(
          error.fault(), step.place,
          error.what() + std::string(is_too_deep ? ", as source.depth=8 makes a picture" : ""));
    }
    node_steps.resize(graph.nodes.size(), static_cast<int>(bindings.size() - 1));
    if (!step.keep_arrays) continue;
    for (const ValueId array : bindings.back().arrays) graph.export_value(array);
  }
}

Site BoundPipeline::site_for(const Step& step) {
  const auto constant = [this](const std::optional<Array>& array) {
    if (!array) return ValueId{HAARNESS_ABSENT};
    return constants.emplace(graph.add_input(array->shape()), *array).first->first;
  };
  const auto earlier = [this, frame = step.earlier](ValueId value) {
    graph.export_value(value);
    const Shape shape = graph.values[value].shape;
    return carries.emplace_back(Carry{value, graph.add_input(shape), frame}).to;
  };
  const ValueId image = step.input == Step::source ? first_image
                        : step.input == Step::rgb  ? rgb
                                                   : bindings[step.input].arrays[0];
  return {
      graph,  image, image == rgb ? 3 : 1, format.bits, constant(step.mask), constant(step.held),
      earlier};
}

}  // namespace haarness
