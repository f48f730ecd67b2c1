#include <haarness/sdk/backend.hpp>
#include <haarness/sdk/host_values.hpp>

#include <algorithm>
#include <map>

#include "ops.hpp"

namespace haarness::reference {
namespace {

using sdk::HostValues;
using sdk::Node;

template <class T>
void store(const Grid<int64_t>& table, const sdk::Plane<T>& result) {
  for (int y = 0; y < result.height; ++y) std::copy_n(table[y], result.width, result[y]);
}

void run_integral(const Node& node, const Image& image, HostValues& values) {
  for (int table = 0; table < HAARNESS_TABLE_COUNT; ++table) {
    if (node.output(table) == HAARNESS_ABSENT) continue;
    if (node.output_shape(table).type == HAARNESS_I32) {
      store(integral(image, table), values.plane<int32_t>(node.output(table)));
    } else {
      store(integral(image, table), values.plane<int64_t>(node.output(table)));
    }
  }
}

using Op = void (*)(const Node& node, const Image& image, HostValues& values);

const std::map<std::string_view, Op>& ops() {
  static const std::map<std::string_view, Op> table{
      {HAARNESS_OP_INTEGRAL, run_integral},
      {HAARNESS_OP_HISTOGRAM,
       [](const Node& node, const Image& image, HostValues& values) {
         std::ranges::copy(histogram(image), values.plane<int32_t>(node.output())[0]);
       }},
      {HAARNESS_OP_EQUALIZE,
       [](const Node& node, const Image& image, HostValues& values) {
         equalize(image, values.plane<uint8_t>(node.output()));
       }},
      {HAARNESS_OP_STATS,
       [](const Node& node, const Image& image, HostValues& values) {
         std::ranges::copy(stats(image), values.plane<int64_t>(node.output())[0]);
       }},
      {HAARNESS_OP_RESIZE,
       [](const Node& node, const Image& image, HostValues& values) {
         resize(image, values.plane<uint8_t>(node.output()));
       }},
      {HAARNESS_OP_DETECT,
       [](const Node& node, const Image& image, HostValues& values) {
         values.hits(node.output()) = detect(image, node.params<haarness_detect_params>());
       }},
  };
  return table;
}

class Plan final : public sdk::Plan {
 public:
  Plan(const haarness_graph& graph, int slots) : graph_(graph), values_(graph, slots) {}

  void submit(int slot, const haarness_frame& frame) override {
    values_.bind(slot, frame);
    for (int index = 0; index < graph_.node_count; ++index) {
      const Node node(graph_, index);
      ops().at(node.op())(node, values_.plane<const uint8_t>(node.input()), values_);
    }
  }

  sdk::List list(int slot, int value) noexcept override { return values_.list(slot, value); }

 private:
  const haarness_graph& graph_;
  HostValues values_;
};

class Backend final : public sdk::Backend {
 public:
  explicit Backend(const sdk::Request& /*request*/) {}

  // The start is overstated, so that `auto` comes here only when no tuned backend is left.
  static sdk::Cost estimate(const sdk::Request& /*request*/, const haarness_graph& graph) {
    sdk::Cost cost{.start_seconds = 60};
    for (int index = 0; index < graph.node_count; ++index) {
      const Node node(graph, index);
      cost.frame_seconds += sdk::work_items(node) * (node.op() == HAARNESS_OP_DETECT ? 4e-7 : 2e-9);
    }
    return cost;
  }

  const std::string& description() const override { return description_; }

  std::optional<std::string> declines(const Node& node) const override {
    if (!ops().contains(node.op())) return "it has no such op";
    if (node.input_shape().type != HAARNESS_U8) return "it takes 8-bit images only";
    return std::nullopt;
  }

  std::unique_ptr<sdk::Plan> plan(const haarness_graph& graph, int slots) override {
    return std::make_unique<Plan>(graph, slots);
  }

 private:
  std::string description_ = "scalar, 1 thread";
};

}  // namespace
}  // namespace haarness::reference

const haarness_plugin* haarness_plugin_entry() {
  return haarness::sdk::backend_plugin<haarness::reference::Backend>(
      "plain scalar code, which defines every op's result");
}
