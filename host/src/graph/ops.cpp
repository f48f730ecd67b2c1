#include "graph/ops.hpp"

#include <limits>

namespace haarness {

PerTable<ValueId> add_integral(Graph& graph, ValueId image, const PerTable<bool>& wanted) {
  const Shape shape = graph.values[image].shape;
  const bool fits_i32 = 255 * sdk::element_count(shape) <= std::numeric_limits<int32_t>::max();
  std::vector<std::optional<Shape>> tables(HAARNESS_TABLE_COUNT);
  for (int table = 0; table < HAARNESS_TABLE_COUNT; ++table) {
    const bool narrow = fits_i32 && table != HAARNESS_TABLE_SQUARES;
    if (wanted[table]) {
      tables[table] = {narrow ? HAARNESS_I32 : HAARNESS_I64, shape.width + 1, shape.height + 1};
    }
  }
  const std::vector<ValueId> ids = graph.add_node(HAARNESS_OP_INTEGRAL, nullptr, {image}, tables);
  return {ids[0], ids[1], ids[2]};
}

ValueId add_histogram(Graph& graph, ValueId image) {
  return graph.add_node(HAARNESS_OP_HISTOGRAM, nullptr, {image}, {Shape{HAARNESS_I32, 256, 1}})[0];
}

ValueId add_equalize(Graph& graph, ValueId image) {
  return graph.add_node(HAARNESS_OP_EQUALIZE, nullptr, {image}, {graph.values[image].shape})[0];
}

ValueId add_stats(Graph& graph, ValueId image) {
  const Shape stats{HAARNESS_I64, HAARNESS_STAT_COUNT, 1};
  return graph.add_node(HAARNESS_OP_STATS, nullptr, {image}, {stats})[0];
}

ValueId add_resize(Graph& graph, ValueId image, Size size) {
  const Shape resized{HAARNESS_U8, size.width, size.height};
  return graph.add_node(HAARNESS_OP_RESIZE, nullptr, {image}, {resized})[0];
}

ValueId add_detect(Graph& graph, ValueId image, const std::shared_ptr<const Search>& search) {
  const std::shared_ptr<const void> params(search, &search->params());
  return graph.add_node(HAARNESS_OP_DETECT, params, {image}, {Shape{HAARNESS_LIST, 0, 0}})[0];
}

}  // namespace haarness
