#include "backend.hpp"
#include "cuda_device.hpp"

namespace haarness::cuda {
namespace {

class Backend : public gpu::Backend {
 public:
  explicit Backend(const sdk::Request& request)
      : gpu::Backend(open_device(chosen_device(request, device_count()).value_or(0))) {}

  static std::vector<sdk::Device> devices() {
    std::vector<sdk::Device> devices;
    for (int index = 0, count = device_count(); index < count; ++index) {
      devices.push_back({traits_of(index).description, "device", std::to_string(index)});
    }
    return devices;
  }

  static sdk::Cost estimate(const sdk::Request& /*request*/, const haarness_graph& graph) {
    return cost(0.4, graph);
  }
};

}  // namespace
}  // namespace haarness::cuda

const haarness_plugin* haarness_plugin_entry() {
  return haarness::sdk::backend_plugin<haarness::cuda::Backend>("NVIDIA GPUs, through CUDA");
}
