#include <bit>

#include "ops/general.hpp"

namespace haarness::gpu {
namespace {

static_assert(int{most_feature_rects} == HAARNESS_MAX_FEATURE_RECTS);
// OpenCL promises a kernel 1,024 bytes of parameters.
static_assert(sizeof(FeatureArguments) + 5 * sizeof(void*) <= 1024);

class Feature : public Op {
 public:
  Feature(const sdk::Node& node, Uploader& upload)
      : program_(program_for("feature", node)),
        values_{node.input(0), node.input(1), node.input(2), node.output()},
        entry_bytes_(static_cast<i64>(sdk::element_bytes(node.input_shape().type))),
        params_(node.params<haarness_feature_params>()),
        listed_(params_.origins != nullptr),
        origins_(upload(
            std::span(params_.origins, listed_ ? size_t{2} * node.output_shape().width : 0))) {}

  void record(const Bindings& bindings, std::vector<Launch>& launches) const override {
    const View& table = bindings.values[values_[0]];
    const View sums = optional_view(bindings, values_[1]);
    const View squares = optional_view(bindings, values_[2]);
    const View& result = bindings.values[values_[3]];
    FeatureArguments a{.table = table.rows,
                       .sums = squares.rows.width == 0 ? Rows{} : sums.rows,
                       .squares = squares.rows,
                       .result = result.rows,
                       .rects = {},
                       .weight_bits = {},
                       .rect_count = params_.rect_count,
                       .window_width = params_.window_width,
                       .window_height = params_.window_height,
                       .step = listed_ ? 0 : params_.step};
    for (int i = 0; i < a.rect_count; ++i) {
      a.rects[i] = corners_of(params_.rects[i], static_cast<i64>(table.rows.stride_bytes));
      a.weight_bits[i] = std::bit_cast<u64>(double{params_.rects[i].weight});
    }
    launches.push_back({program_.c_str(),
                        "feature",
                        groups_for(static_cast<size_t>(a.result.width) * a.result.height),
                        {table.memory, sums.memory, squares.memory, origins_.get(), result.memory},
                        bytes_of(a)});
  }

 private:
  Corners corners_of(const haarness_rect& rect, i64 stride_bytes) const {
    const bool tilted = params_.tilted != 0;
    const i64 first = rect.y * stride_bytes + rect.x * entry_bytes_;
    const i64 across = rect.width * (entry_bytes_ + (tilted ? stride_bytes : 0));
    const i64 down = rect.height * (stride_bytes - (tilted ? entry_bytes_ : 0));
    return {{first, first + across, first + down, first + across + down}};
  }

  std::string program_;
  std::array<int, 4> values_;  // table, sums, squares, result
  i64 entry_bytes_;
  haarness_feature_params params_;
  bool listed_;
  Memory origins_;
};

}  // namespace

const OpKind feature_op{HAARNESS_OP_FEATURE, 5e-11, make_op<Feature>, needs_f64};

}  // namespace haarness::gpu
