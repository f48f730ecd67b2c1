#include "ops/runs.hpp"

namespace haarness::gpu {
namespace {

class Stats : public RunOp {
 public:
  using RunOp::RunOp;

  ScratchBytes scratch_bytes() const override { return {sizeof(PartialStats) * groups()}; }

  void record(const Bindings& bindings, std::vector<Launch>& launches) const override {
    const View& image = bindings.values[input];
    const View& result = bindings.values[output];
    const View partials{bindings.scratch[0], {0, 0, static_cast<int>(groups()), 1}};
    launches.push_back({"stats",
                        "gather_stats",
                        groups(),
                        {image.memory, partials.memory},
                        bytes_of(as_one_row(image.rows))});
    launches.push_back({"stats",
                        "finish_stats",
                        1,
                        {partials.memory, result.memory},
                        bytes_of(StatsResult{result.rows.offset_bytes, partials.rows.width,
                                             image.rows.width * image.rows.height})});
  }
};

}  // namespace

const OpKind stats_op{HAARNESS_OP_STATS, 1e-11, make_op<Stats>};

}  // namespace haarness::gpu
