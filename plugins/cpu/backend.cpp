#include "backend.hpp"

#include <algorithm>
#include <cmath>

#include "detect/layout.hpp"

namespace haarness::cpu {
namespace {

class Plan final : public sdk::Plan {
 public:
  Plan(const haarness_graph& graph, int slots, const Kernels& kernels, Executor executor,
       int threads)
      : graph_(graph), values_(graph, slots), kernels_(kernels), threads_(threads) {
    schedule();
    const auto is_shared = [](const Phase& phase) { return phase.tasks.size() > 1; };
    executor_ = std::ranges::any_of(phases_, is_shared) ? executor : run_serially;
  }

  void submit(int slot, const haarness_frame& frame) override {
    // A frame that ran out of memory has left part of its results in the ops.
    if (!is_clean_) schedule();
    values_.bind(slot, frame);
    is_clean_ = false;
    executor_(phases_, threads_);
    is_clean_ = true;
  }

  sdk::List list(int slot, int value) noexcept override { return values_.list(slot, value); }

 private:
  void schedule() { phases_ = Schedule(graph_, values_, threads_).build(kernels_.plan_node); }

  const haarness_graph& graph_;
  sdk::HostValues values_;
  const Kernels& kernels_;
  int threads_;
  std::vector<Phase> phases_;
  Executor executor_ = run_serially;
  bool is_clean_ = true;
};

}  // namespace

void run_serially(std::span<const Phase> phases, int /*threads*/) {
  for (const Phase& phase : phases) {
    for (const auto& task : phase.tasks) task(0);
    for (const auto& finish : phase.finishes) finish();
  }
}

sdk::Cost estimate_cost(const haarness_graph& graph, const Kernels& kernels, int threads) {
  // Seconds for each work item on one core with 64-byte vectors.
  constexpr double window_seconds = 8e-9;
  constexpr double element_seconds = 2e-10;
  double seconds = 0;
  for (int index = 0; index < graph.node_count; ++index) {
    const sdk::Node node(graph, index);
    seconds += sdk::work_items(node) *
               (node.op() == HAARNESS_OP_DETECT ? window_seconds : element_seconds);
  }
  const double slowdown = std::pow(64.0 / kernels.vector_bytes, 0.7);
  return {.start_seconds = 0, .frame_seconds = seconds * slowdown / threads};
}

Backend::Backend(const Kernels& kernels, const std::string& instruction_set, Executor executor,
                 int threads)
    : kernels_(kernels),
      executor_(threads > 1 ? executor : run_serially),
      threads_(threads),
      description_(instruction_set + ", " + std::to_string(threads) +
                   (threads > 1 ? " threads" : " thread")) {}

std::optional<std::string> Backend::declines(const sdk::Node& node) const {
  constexpr std::string_view ops[] = {
      HAARNESS_OP_INTEGRAL, HAARNESS_OP_HISTOGRAM,  HAARNESS_OP_EQUALIZE, HAARNESS_OP_STATS,
      HAARNESS_OP_RESIZE,   HAARNESS_OP_DETECT,     HAARNESS_OP_BOX_SUMS, HAARNESS_OP_FEATURE,
      HAARNESS_OP_CLAHE,    HAARNESS_OP_PROJECTIONS};
  if (std::ranges::count(ops, node.op()) == 0) return "it has no such op";
  if (node.op() == HAARNESS_OP_DETECT && node.input_shape().width > max_detect_width) {
    return "the image is more than " + std::to_string(max_detect_width) + " pixels wide";
  }
  return std::nullopt;
}

std::unique_ptr<sdk::Plan> Backend::plan(const haarness_graph& graph, int slots) {
  return std::make_unique<Plan>(graph, slots, kernels_, executor_, threads_);
}

}  // namespace haarness::cpu
