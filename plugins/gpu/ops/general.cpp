#include "ops/general.hpp"

namespace haarness::gpu {
namespace {

bool is_plain(const sdk::Node& node) {
  if (node.input_shape().type != HAARNESS_U8) return false;
  if (node.op() == HAARNESS_OP_INTEGRAL) return true;
  const bool whole = node.op() == HAARNESS_OP_HISTOGRAM || node.op() == HAARNESS_OP_STATS;
  if (!whole || node.input(1) != HAARNESS_ABSENT || node.output_shape().height != 1) return false;
  if (node.op() == HAARNESS_OP_STATS) {
    return node.params<haarness_stats_params>().wanted ==
           (HAARNESS_WANT_SUM | HAARNESS_WANT_SQUARES | HAARNESS_WANT_EXTREMES);
  }
  const haarness_region& region = node.params<haarness_histogram_params>().regions[0];
  return region.width == node.input_shape().width && region.height == node.input_shape().height;
}

}  // namespace

const OpKind* general_kind_of(const sdk::Node& node) {
  for (const OpKind* kind : {&box_sums_op, &cell_stats_op, &clahe_op, &deep_integral_op,
                             &feature_op, &projections_op, &region_histogram_op}) {
    if (node.op() == kind->name) return is_plain(node) ? nullptr : kind;
  }
  return nullptr;
}

std::optional<std::string> needs_exact_floats(const sdk::Node& node, const Traits& traits) {
  const haarness_type type = node.input_shape().type;
  if (type == HAARNESS_F32 && !traits.keeps_denormals) {
    return traits.description + " flushes f32 denormals to zero";
  }
  return type == HAARNESS_F32 || type == HAARNESS_F64 ? needs_f64(node, traits) : std::nullopt;
}

std::string program_for(const char* stem, const sdk::Node& node) {
  const haarness_type type = node.input_shape().type;
  const size_t bytes = sdk::element_bytes(type);
  const char* kind = type == HAARNESS_F32 || type == HAARNESS_F64 ? "_f" : bytes < 4 ? "_u" : "_i";
  return stem + (kind + std::to_string(8 * bytes));
}

void join_rows(std::initializer_list<std::pair<Rows*, size_t>> arrays) {
  for (const auto& [rows, element_bytes] : arrays) {
    if (rows->stride_bytes != rows->width * element_bytes) return;
  }
  for (const auto& [rows, element_bytes] : arrays) {
    const int elements = rows->width * rows->height;
    *rows = {rows->offset_bytes, elements * element_bytes, elements, 1};
  }
}

}  // namespace haarness::gpu
