#include "ops/general.hpp"

namespace haarness::gpu {

bool is_plain(const sdk::Node& node) {
  const auto whole_bytes = [&] {
    return node.input_shape().type == HAARNESS_U8 && node.input(1) == HAARNESS_ABSENT &&
           node.output_shape().height == 1;
  };
  if (node.op() == HAARNESS_OP_INTEGRAL) return node.input_shape().type == HAARNESS_U8;
  if (node.op() == HAARNESS_OP_HISTOGRAM) {
    const haarness_region& region = node.params<haarness_histogram_params>().regions[0];
    return whole_bytes() && region.width == node.input_shape().width &&
           region.height == node.input_shape().height;
  }
  if (node.op() == HAARNESS_OP_STATS) {
    return whole_bytes() &&
           node.params<haarness_stats_params>().wanted ==
               (HAARNESS_WANT_SUM | HAARNESS_WANT_SQUARES | HAARNESS_WANT_EXTREMES);
  }
  return true;
}

}  // namespace haarness::gpu
