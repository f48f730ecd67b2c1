#include "kernels.hpp"

#include "kernels/detect.hpp"
#include "kernels/histogram.hpp"
#include "kernels/integral.hpp"
#include "kernels/resize.hpp"
#include "kernels/stats.hpp"

namespace haarness::cpu {
namespace {

void plan_node(const sdk::Node& node, Schedule& schedule) {
  const std::string_view op = node.op();
  if (op == HAARNESS_OP_INTEGRAL) plan_integral(node, schedule);
  if (op == HAARNESS_OP_HISTOGRAM) plan_histogram(node, schedule);
  if (op == HAARNESS_OP_EQUALIZE) plan_equalize(node, schedule);
  if (op == HAARNESS_OP_STATS) plan_stats(node, schedule);
  if (op == HAARNESS_OP_RESIZE) plan_resize(node, schedule);
  if (op == HAARNESS_OP_DETECT) plan_detect(node, schedule);
}

}  // namespace
}  // namespace haarness::cpu

constinit const haarness::cpu::Kernels HAARNESS_KERNELS{haarness::cpu::plan_node,
                                                        haarness::cpu::lanes<uint8_t>};
