#include "ops/tiled.hpp"

namespace haarness::gpu {
namespace {

class Projections : public TiledOp {
 public:
  Projections(const sdk::Node& node, const Uploader& upload)
      : TiledOp(node, upload, node.output(0) != HAARNESS_ABSENT, node.output(1) != HAARNESS_ABSENT),
        rows_(node.output(0)),
        columns_(node.output(1)) {}

  void record(const Bindings& bindings, std::vector<Launch>& launches) const override {
    if (rows_ == HAARNESS_ABSENT && columns_ == HAARNESS_ABSENT) return;
    record_sums(bindings, false, rows_, columns_, launches);
  }

 private:
  int rows_;
  int columns_;
};

}  // namespace

const OpKind projections_op{HAARNESS_OP_PROJECTIONS, 2e-11, make_op<Projections>,
                            needs_exact_floats};

}  // namespace haarness::gpu
