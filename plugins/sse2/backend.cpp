#include "backend.hpp"

namespace haarness::sse2 {
namespace {

class Backend final : public cpu::Backend {
 public:
  explicit Backend(const sdk::Request& /*request*/)
      : cpu::Backend(haarness_kernels_sse2, "SSE2", cpu::run_serially, 1) {}

  static sdk::Cost estimate(const sdk::Request& /*request*/, const haarness_graph& graph) {
    return cpu::estimate_cost(graph, haarness_kernels_sse2, 1);
  }
};

}  // namespace
}  // namespace haarness::sse2

const haarness_plugin* haarness_plugin_entry() {
  return haarness::sdk::backend_plugin<haarness::sse2::Backend>("SSE2 only, on one thread");
}
