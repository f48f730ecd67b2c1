#include <haarness/sdk/backend.hpp>
#include <haarness/sdk/host_values.hpp>

#include <map>

#include "ops.hpp"

namespace haarness::reference {
namespace {

using Op = void (*)(const Node& node, HostValues& values);

const std::map<std::string_view, Op>& ops() {
  static const std::map<std::string_view, Op> table{
      {HAARNESS_OP_INTEGRAL, run_integral}, {HAARNESS_OP_BOX_SUMS, run_box_sums},
      {HAARNESS_OP_FEATURE, run_feature},   {HAARNESS_OP_HISTOGRAM, run_histogram},
      {HAARNESS_OP_EQUALIZE, run_equalize}, {HAARNESS_OP_CLAHE, run_clahe},
      {HAARNESS_OP_STATS, run_stats},       {HAARNESS_OP_PROJECTIONS, run_projections},
      {HAARNESS_OP_RESIZE, run_resize},     {HAARNESS_OP_DETECT, run_detect}};
  return table;
}

class Plan final : public sdk::Plan {
 public:
  Plan(const haarness_graph& graph, int slots) : graph_(graph), values_(graph, slots) {}

  void submit(int slot, const haarness_frame& frame) override {
    values_.bind(slot, frame);
    for (int index = 0; index < graph_.node_count; ++index) {
      const Node node(graph_, index);
      ops().at(node.op())(node, values_);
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
