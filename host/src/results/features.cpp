#include "results/features.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace haarness {
namespace {

// A feature as equal parts: the whole weighs -1, and some parts weigh more.
struct Pattern {
  Size parts;
  float weight;
  std::vector<Point> raised;
};

Pattern pattern_of(HaarKind kind) {
  switch (kind) {
    case HaarKind::two_x:
      return {{2, 1}, 2, {{1, 0}}};
    case HaarKind::two_y:
      return {{1, 2}, 2, {{0, 1}}};
    case HaarKind::three_x:
      return {{3, 1}, 3, {{1, 0}}};
    case HaarKind::three_y:
      return {{1, 3}, 3, {{0, 1}}};
    case HaarKind::four:
      return {{2, 2}, 2, {{0, 0}, {1, 1}}};
    case HaarKind::center_surround:
      return {{3, 3}, 9, {{1, 1}}};
  }
  refuse("the kind of feature is unknown");
}

}  // namespace

PerTable<ValueId> share_tables(Graph& graph, ValueId image, const PerTable<bool>& wanted) {
  PerTable<ValueId> tables{HAARNESS_ABSENT, HAARNESS_ABSENT, HAARNESS_ABSENT};
  const auto node = std::ranges::find_if(graph.nodes, [image](const Graph::Node& other) {
    return other.op == HAARNESS_OP_INTEGRAL && other.inputs[0] == image;
  });
  if (node == graph.nodes.end()) return add_integral(graph, image, wanted);
  for (int table = 0; table < HAARNESS_TABLE_COUNT; ++table) {
    if (!wanted[table]) continue;
    if (node->outputs[table] == HAARNESS_ABSENT) {
      node->outputs[table] = static_cast<ValueId>(graph.values.size());
      graph.values.push_back(
          {table_shape(graph.values[image].shape, static_cast<Table>(table)), HAARNESS_INTERNAL});
    }
    tables[table] = node->outputs[table];
  }
  return tables;
}

ValueId add_haar_feature(Graph& graph, ValueId image, const HaarFeature& feature) {
  const Feature op{feature.window,    feature.rects, feature.tilted,
                   feature.normalize, feature.step,  feature.origins};
  return add_feature(graph, share_tables(graph, image, op.tables()), op);
}

Shape table_shape(const Shape& image, Table table) {
  Graph graph;
  const PerTable<ValueId> tables = add_integral(graph, graph.add_input(image), {true, true, true});
  return graph.values[tables.at(static_cast<size_t>(table))].shape;
}

HaarFeature HaarFeature::standard(HaarKind kind, Size size, bool tilted) {
  const auto [parts, weight, raised] = pattern_of(kind);
  if (std::min(size.width, size.height) < 1 ||
      std::max(size.width, size.height) > HAARNESS_MAX_SIDE || size.width % parts.width != 0 ||
      size.height % parts.height != 0) {
    refuse("the size is {}x{}; this feature needs {}x{} equal parts, and at most {} a side",
           size.width, size.height, parts.width, parts.height, int{HAARNESS_MAX_SIDE});
  }
  const int diagonal = size.width + size.height;
  HaarFeature feature{tilted ? Size{diagonal, diagonal} : size, {}, tilted};
  // When it is tilted, its x runs down to the right and its y down to the left.
  const auto add = [&](int x, int y, Size extent, float its_weight) {
    feature.rects.push_back({tilted ? size.height + x - y : x, tilted ? x + y : y, extent.width,
                             extent.height, its_weight});
  };
  add(0, 0, size, -1);
  const Size part{size.width / parts.width, size.height / parts.height};
  for (const auto& [column, row] : raised)
    add(column * part.width, row * part.height, part, weight);
  return feature;
}

Shape HaarFeature::response_shape(const Shape& image) const {
  Graph graph;
  const ValueId responses = add_haar_feature(graph, graph.add_input(image), *this);
  return graph.values[responses].shape;
}

}  // namespace haarness
