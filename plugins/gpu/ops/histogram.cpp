#include "ops/runs.hpp"

namespace haarness::gpu {
namespace {

class Histogram : public RunOp {
 public:
  using RunOp::RunOp;

  void record(const Bindings& bindings, std::vector<Launch>& launches) const override {
    record_histogram(bindings.values[input], bindings.values[output], launches);
  }
};

}  // namespace

const OpKind histogram_op{HAARNESS_OP_HISTOGRAM, 1e-11, make_op<Histogram>};

}  // namespace haarness::gpu
