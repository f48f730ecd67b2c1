#include "ops/general.hpp"

namespace haarness::gpu {
namespace {

static_assert(sizeof(Area) == sizeof(haarness_region));

class BoxSums : public Op {
 public:
  BoxSums(const sdk::Node& node, Uploader& upload)
      : program_(program_for("box_sums", node)), table_(node.input()), sums_(node.output()) {
    const auto& params = node.params<haarness_box_sums_params>();
    regions_ = upload(std::span(params.regions, params.region_count));
  }

  void record(const Bindings& bindings, std::vector<Launch>& launches) const override {
    const View& table = bindings.values[table_];
    const View& sums = bindings.values[sums_];
    launches.push_back({program_.c_str(),
                        "box_sums",
                        groups_for(sums.rows.width),
                        {table.memory, regions_.get(), sums.memory},
                        bytes_of(Transform{table.rows, sums.rows})});
  }

 private:
  std::string program_;
  int table_;
  int sums_;
  Memory regions_;
};

}  // namespace

const OpKind box_sums_op{HAARNESS_OP_BOX_SUMS, 0, make_op<BoxSums>, needs_exact_floats};

}  // namespace haarness::gpu
