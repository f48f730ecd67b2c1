#include "ops/tiled.hpp"

namespace haarness::gpu {
namespace {

class DeepIntegral : public TiledOp {
 public:
  DeepIntegral(const sdk::Node& node, const Uploader& upload)
      : TiledOp(node, upload, true, true),
        program_(program_for("deep_integral", node)),
        sums_(node.output(HAARNESS_TABLE_SUM)),
        squares_(node.output(HAARNESS_TABLE_SQUARES)),
        tilted_(node.output(HAARNESS_TABLE_TILTED)) {
    if (sums_ != HAARNESS_ABSENT || tilted_ == HAARNESS_ABSENT) return;
    const haarness_shape& table = node.output_shape(HAARNESS_TABLE_TILTED);
    hidden_sums_ = {0, sdk::row_bytes(table), table.width, table.height};
  }

  ScratchBytes scratch_bytes() const override {
    ScratchBytes bytes = TiledOp::scratch_bytes();
    bytes[2] = hidden_sums_.stride_bytes * hidden_sums_.height;
    return bytes;
  }

  void record(const Bindings& bindings, std::vector<Launch>& launches) const override {
    if (squares_ != HAARNESS_ABSENT) integrate(bindings, bindings.values[squares_], true, launches);
    if (sums_ == HAARNESS_ABSENT && tilted_ == HAARNESS_ABSENT) return;
    const View sums =
        sums_ == HAARNESS_ABSENT ? View{bindings.scratch[2], hidden_sums_} : bindings.values[sums_];
    integrate(bindings, sums, false, launches);
    if (tilted_ == HAARNESS_ABSENT) return;

    const View& tilted = bindings.values[tilted_];
    const size_t diagonals = static_cast<size_t>(sums.rows.width) + sums.rows.height - 1;
    for (const int lean : {-1, 1}) {
      launches.push_back({program_.c_str(),
                          "sum_diagonals",
                          divide_up(diagonals, group_diagonals),
                          {sums.memory, tilted.memory},
                          bytes_of(TiltArguments{sums.rows, tilted.rows, lean})});
    }
  }

 private:
  void integrate(const Bindings& bindings, const View& table, bool squared,
                 std::vector<Launch>& launches) const {
    record_sums(bindings, squared, HAARNESS_ABSENT, HAARNESS_ABSENT, launches);
    launches.push_back(
        {program_.c_str(),
         "integrate_tiles",
         tile_count(),
         {bindings.values[input].memory, bindings.scratch[0], bindings.scratch[1], table.memory},
         bytes_of(tile_arguments(bindings, table.rows, squared))});
    launches.back().starts_early = true;
  }

  std::string program_;
  int sums_;
  int squares_;
  int tilted_;
  Rows hidden_sums_{};  // the upright table, where only the tilted one needs it
};

}  // namespace

const OpKind deep_integral_op{HAARNESS_OP_INTEGRAL, 6e-11, make_op<DeepIntegral>,
                              needs_exact_floats};

}  // namespace haarness::gpu
