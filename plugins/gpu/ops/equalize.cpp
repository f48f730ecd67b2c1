#include "ops/runs.hpp"

namespace haarness::gpu {
namespace {

class Equalize : public RunOp {
 public:
  using RunOp::RunOp;

  ScratchBytes scratch_bytes() const override { return {gray_levels * sizeof(u32)}; }

  void record(const Bindings& bindings, std::vector<Launch>& launches) const override {
    const View& image = bindings.values[input];
    const View& result = bindings.values[output];
    const View bins{bindings.scratch[0]};
    record_histogram(image, bins, launches);
    Transform rows{image.rows, result.rows};
    if (is_packed(rows.from) && is_packed(rows.to)) {
      rows = {as_one_row(rows.from), as_one_row(rows.to)};
    }
    launches.push_back({"equalize",
                        "equalize",
                        groups(),
                        {image.memory, bins.memory, result.memory},
                        bytes_of(rows)});
  }
};

}  // namespace

const OpKind equalize_op{HAARNESS_OP_EQUALIZE, 2e-11, make_op<Equalize>, needs_f64};

}  // namespace haarness::gpu
