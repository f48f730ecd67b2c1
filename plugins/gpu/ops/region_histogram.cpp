#include "ops/region_counter.hpp"

namespace haarness::gpu {
namespace {

class RegionHistogram : public Op {
 public:
  RegionHistogram(const sdk::Node& node, Uploader& upload)
      : image_(node.input(0)),
        mask_(node.input(1)),
        counts_(node.output()),
        counter_(node, node.params<haarness_histogram_params>(), upload) {}

  void record(const Bindings& bindings, std::vector<Launch>& launches) const override {
    counter_.record(bindings.values[image_], optional_view(bindings, mask_),
                    bindings.values[counts_], launches);
  }

 private:
  int image_;
  int mask_;
  int counts_;
  RegionCounter counter_;
};

}  // namespace

const OpKind region_histogram_op{HAARNESS_OP_HISTOGRAM, 2e-11, make_op<RegionHistogram>};

}  // namespace haarness::gpu
