#include <algorithm>
#include <map>
#include <mutex>

#include "arguments.hpp"
#include "opencl_device.hpp"

namespace haarness::opencl {
namespace {

bool is_usable(const cl::Device& device) {
  return device.getInfo<CL_DEVICE_AVAILABLE>() && device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() &&
         device.getInfo<CL_DEVICE_ENDIAN_LITTLE>() &&
         device.getInfo<CL_DEVICE_OPENCL_C_VERSION>() >= "OpenCL C 1.2" &&
         device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>() >= gpu::group_size;
}

// Ten times the compute capability of an NVIDIA GPU whose warps the kernels can use; otherwise 0.
int ptx_arch(const cl::Device& device) {
  if (device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_nv_device_attribute_query") ==
      std::string::npos) {
    return 0;
  }
  const auto major = static_cast<int>(device.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV>());
  const auto minor = static_cast<int>(device.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV>());
  return major >= 7 ? 10 * major + minor : 0;
}

bool takes_constants_by_value(const cl::Device& device) {
  constexpr size_t other_parameters_bytes = 1024;
  return ptx_arch(device) != 0 && device.getInfo<CL_DEVICE_MAX_PARAMETER_SIZE>() >=
                                      sizeof(gpu::DetectConstants) + other_parameters_bytes;
}

// The macros that prelude.cl expects, and the registers that KERNEL_OF_FOUR stands for.
std::string build_options(const cl::Device& device) {
  return "-cl-std=CL1.2 -w -DPTX_ARCH=" + std::to_string(ptx_arch(device)) +
         (takes_constants_by_value(device) ? " -DCONSTANTS_BY_VALUE" : "") +
         (ptx_arch(device) != 0 ? " -cl-nv-maxrregcount=64" : "") +
         (is_gpu(device) ? "" : " -DON_CPU");
}

cl::Context context_for(const cl::Device& device) {
  cl_int error = CL_SUCCESS;
  cl::Context context(device, nullptr, nullptr, nullptr, &error);
  check(error, "start the device");
  return context;
}

class Device : public gpu::Device {
 public:
  explicit Device(const cl::Device& device)
      : device_(device),
        traits_(traits_of(device)),
        context_(context_for(device)),
        queue_(command_queue()),
        programs_(context_, device, build_options(device), cache_folder()) {}

  const gpu::Traits& traits() const override { return traits_; }

  // Pinned memory is a buffer in host memory that stays mapped.
  void* allocate(haarness_memory memory, size_t bytes) override {
    const std::string doing = gpu::allocating(memory, bytes);
    const bool pinned = memory == HAARNESS_PINNED;
    cl_int error = CL_SUCCESS;
    cl::Buffer buffer(context_, CL_MEM_READ_WRITE | (pinned ? CL_MEM_ALLOC_HOST_PTR : 0), bytes,
                      nullptr, &error);
    check(error, doing.c_str());
    void* data = buffer();
    if (pinned) {
      data = queue_.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, nullptr,
                                     nullptr, &error);
    } else {
      // Drivers find the memory at its first use. A shortage should show now, while planning.
      error = queue_.enqueueFillBuffer(buffer, cl_uchar{0}, 0, 1);
      if (error == CL_SUCCESS) error = queue_.finish();
    }
    check(error, doing.c_str());
    const std::lock_guard lock(mutex_);
    buffers_.emplace(data, std::move(buffer));
    return data;
  }

  void release(haarness_memory memory, void* data) noexcept override {
    const std::lock_guard lock(mutex_);
    const auto buffer = buffers_.extract(data);
    if (memory != HAARNESS_PINNED) return;
    queue_.enqueueUnmapMemObject(buffer.mapped(), data);
    queue_.finish();
  }

  std::unique_ptr<gpu::Queue> make_queue() override {
    return opencl::make_queue(command_queue(), programs_, takes_constants_by_value(device_));
  }

 private:
  cl::CommandQueue command_queue() const {
    cl_int error = CL_SUCCESS;
    cl::CommandQueue queue(context_, device_, 0, &error);
    check(error, "create a queue");
    return queue;
  }

  cl::Device device_;
  gpu::Traits traits_;
  cl::Context context_;
  cl::CommandQueue queue_;
  ProgramCache programs_;
  std::mutex mutex_;
  std::map<void*, cl::Buffer> buffers_;
};

}  // namespace

bool is_gpu(const cl::Device& device) {
  return (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0;
}

std::vector<cl::Device> usable_devices() {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  if (platforms.empty()) throw sdk::Failure(HAARNESS_UNAVAILABLE, "no OpenCL driver is installed");
  std::vector<cl::Device> usable;
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    std::ranges::copy_if(devices, std::back_inserter(usable), is_usable);
  }
  if (usable.empty()) {
    throw sdk::Failure(HAARNESS_UNAVAILABLE,
                       "no device offers OpenCL C 1.2 with groups of 256 work-items");
  }
  std::ranges::stable_sort(usable, {}, [](const cl::Device& device) {
    cl_bool shares_host_memory = CL_FALSE;
    device.getInfo(CL_DEVICE_HOST_UNIFIED_MEMORY, &shares_host_memory);
    return std::pair(!is_gpu(device), shares_host_memory);
  });
  return usable;
}

gpu::Traits traits_of(const cl::Device& device) {
  // OpenCL does not tell a unit's local memory. A CPU's "local" memory should stay in its cache.
  constexpr size_t most_local_bytes = size_t{64} << 10;
  const size_t local_bytes =
      std::min<size_t>(device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(), most_local_bytes);
  return {.description = device.getInfo<CL_DEVICE_NAME>(),
          .memory = HAARNESS_OPENCL,
          .compute_units = static_cast<int>(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()),
          .local_bytes = local_bytes,
          .unit_local_bytes = 4 * local_bytes,
          .has_f64 = device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0,
          .keeps_denormals = (device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_DENORM) != 0};
}

std::unique_ptr<gpu::Device> open_device(const cl::Device& device) {
  return std::make_unique<Device>(device);
}

}  // namespace haarness::opencl
