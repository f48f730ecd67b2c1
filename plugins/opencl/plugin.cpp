#include "backend.hpp"
#include "opencl_device.hpp"

namespace haarness::opencl {
namespace {

class Backend : public gpu::Backend {
 public:
  explicit Backend(const sdk::Request& request) : gpu::Backend(open_device(choose(request))) {}

  static std::vector<sdk::Device> devices() {
    std::vector<sdk::Device> devices;
    for (const cl::Device& device : usable_devices()) {
      devices.push_back({traits_of(device).description, "device", std::to_string(devices.size())});
    }
    return devices;
  }

  // A little above cuda's, which is the better choice where both work.
  static sdk::Cost estimate(const sdk::Request& /*request*/, const haarness_graph& graph) {
    sdk::Cost estimate = cost(0.5, graph);
    estimate.frame_seconds *= 1.25;
    return estimate;
  }

 private:
  static cl::Device choose(const sdk::Request& request) {
    const std::vector<cl::Device> devices = usable_devices();
    const cl::Device& device = devices[chosen_device(request, devices.size()).value_or(0)];
    if (request.automatic() && !is_gpu(device)) {
      throw sdk::Failure(HAARNESS_UNAVAILABLE, "it finds no GPU");
    }
    return device;
  }
};

}  // namespace
}  // namespace haarness::opencl

const haarness_plugin* haarness_plugin_entry() {
  return haarness::sdk::backend_plugin<haarness::opencl::Backend>("GPUs, through OpenCL 1.2");
}
