#include <bit>

#include "ops/general.hpp"

namespace haarness::gpu {
namespace {

static_assert(int{stat_count} == HAARNESS_STAT_COUNT && int{stat_dot} == HAARNESS_STAT_DOT);

u32 fields_for(u32 wanted, haarness_type type) {
  const u32 halves = type == HAARNESS_I32 ? 3 : 1;
  const auto where = [&](u32 flag, u32 bits, u32 field) {
    return (wanted & flag) != 0 ? bits << field : 0;
  };
  return 1U << u32{stat_elements} | where(HAARNESS_WANT_SUM, 1, stat_sum) |
         where(HAARNESS_WANT_SQUARES, halves, stat_squares) |
         where(HAARNESS_WANT_EXTREMES, 3, stat_min) |
         where(HAARNESS_WANT_IN_RANGE, 1, stat_in_range) |
         where(HAARNESS_WANT_DOT, halves, stat_dot) |
         where(HAARNESS_WANT_DIFFERENCE, 1, stat_difference);
}

std::vector<int> cell_edges(const haarness_stats_params& params, const haarness_shape& image) {
  std::vector<int> edges;
  for (const auto& [count, size] :
       {std::pair(params.columns, image.width), std::pair(params.rows, image.height)}) {
    for (int i = 0; i <= count; ++i) edges.push_back(sdk::cell_start(i, count, size));
  }
  return edges;
}

// Among many cells, folding a large team's totals would cost more than a small cell does.
u32 team_for(size_t runs) {
  if (runs < warp_size / 4) return 1;
  return runs < group_size ? warp_size : group_size;
}

class CellStats : public Op {
 public:
  CellStats(const sdk::Node& node, Uploader& upload)
      : program_(program_for("cell_stats", node)),
        values_{node.input(0), node.input(1), node.input(2), node.output()},
        element_bytes_(sdk::element_bytes(node.input_shape().type)),
        cells_(node.output_shape().height) {
    const auto& params = node.params<haarness_stats_params>();
    const haarness_shape& image = node.input_shape();
    const bool floating = image.type == HAARNESS_F32;
    const auto bits_of = [&](double bound) {
      return floating ? std::bit_cast<u32>(static_cast<float>(bound))
                      : static_cast<u32>(static_cast<int32_t>(bound));
    };
    edges_ = upload(cell_edges(params, image));
    arguments_.columns = params.columns;
    arguments_.rows = params.rows;
    arguments_.fields = fields_for(params.wanted, image.type);
    arguments_.low = bits_of(params.low);
    arguments_.high = bits_of(params.high);

    const size_t runs = runs_for(divide_up(image.width, params.columns),
                                 divide_up(image.height, params.rows), element_bytes_);
    const size_t resident = resident_groups(upload.traits());
    arguments_.team = cells_ > resident ? team_for(runs) : u32{group_size};
    arguments_.parts = std::clamp<size_t>(resident / cells_, 1, groups_for(runs));
    // Floats must meet in one order whatever the strides, so joining may not move their runs.
    may_join_ = cells_ == 1 && (!floating || sdk::row_bytes(image) % run_pixels == 0);
  }

  ScratchBytes scratch_bytes() const override {
    return {arguments_.parts > 1 ? sizeof(u64) * stat_count * cells_ * arguments_.parts : 0};
  }

  void record(const Bindings& bindings, std::vector<Launch>& launches) const override {
    const View& image = bindings.values[values_[0]];
    const View mask = optional_view(bindings, values_[1]);
    const View other = optional_view(bindings, values_[2]);
    const View& result = bindings.values[values_[3]];
    CellArguments a = arguments_;
    a.image = image.rows;
    a.mask = mask.rows;
    a.other = other.rows;
    a.result = result.rows;
    if (may_join_)
      join_rows({{&a.image, element_bytes_}, {&a.mask, 1}, {&a.other, element_bytes_}});

    void* partials = bindings.scratch[0];
    launches.push_back(
        {program_.c_str(),
         "gather_cells",
         groups_for(cells_ * a.team) * a.parts,
         {image.memory, mask.memory, other.memory, edges_.get(), partials, result.memory},
         bytes_of(a)});
    if (a.parts == 1) return;
    launches.push_back(
        {program_.c_str(), "finish_cells", cells_, {partials, result.memory}, bytes_of(a)});
    launches.back().starts_early = true;
  }

 private:
  std::string program_;
  std::array<int, 4> values_;  // image, mask, other, result
  size_t element_bytes_;
  size_t cells_;
  bool may_join_ = false;
  Memory edges_;
  CellArguments arguments_{};
};

}  // namespace

const OpKind cell_stats_op{HAARNESS_OP_STATS, 2e-11, make_op<CellStats>, needs_exact_floats};

}  // namespace haarness::gpu
