#include "kernels.hpp"

#include "kernels/clahe.hpp"
#include "kernels/detect.hpp"
#include "kernels/equalize.hpp"
#include "kernels/feature.hpp"
#include "kernels/histogram.hpp"
#include "kernels/integral.hpp"
#include "kernels/projections.hpp"
#include "kernels/resize.hpp"
#include "kernels/stats.hpp"

namespace haarness::cpu {
namespace {

void plan_node(const sdk::Node& node, Schedule& schedule) {
  const std::string_view op = node.op();
  const haarness_type type = node.input_shape().type;
  sdk::with_type<uint8_t, uint16_t, int32_t, float>(type, [&]<class T>(T) {
    if constexpr (!std::is_same_v<T, int32_t>) {
      if (op == HAARNESS_OP_INTEGRAL) plan_integral<T>(node, schedule);
    }
    if constexpr (std::is_integral_v<T>) {
      if (op == HAARNESS_OP_HISTOGRAM) plan_histogram<T>(node, schedule);
    }
    if (op == HAARNESS_OP_STATS) plan_stats<T>(node, schedule);
    if (op == HAARNESS_OP_PROJECTIONS) plan_projections<T>(node, schedule);
  });
  sdk::with_type<int32_t, int64_t, double>(type, [&]<class T>(T) {
    if (op == HAARNESS_OP_BOX_SUMS) plan_box_sums<T>(node, schedule);
    if (op == HAARNESS_OP_FEATURE) plan_feature<T>(node, schedule);
  });
  if (op == HAARNESS_OP_EQUALIZE) plan_equalize(node, schedule);
  if (op == HAARNESS_OP_CLAHE) plan_clahe(node, schedule);
  if (op == HAARNESS_OP_RESIZE) plan_resize(node, schedule);
  if (op == HAARNESS_OP_DETECT) plan_detect(node, schedule);
}

}  // namespace
}  // namespace haarness::cpu

constinit const haarness::cpu::Kernels HAARNESS_KERNELS{haarness::cpu::plan_node,
                                                        haarness::cpu::lanes<uint8_t>};
