#include "check.hpp"
#include "cuda_device.hpp"
#include "kernels.hpp"

namespace haarness::cuda {
namespace {

class Device : public gpu::Device {
 public:
  explicit Device(int index) : index_(index), traits_(traits_of(index)) {
    check(cudaSetDevice(index), "start the GPU");
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, find_kernel("hits", "clear_hits")),
          ("load kernels for " + traits_.description).c_str());
  }

  const gpu::Traits& traits() const override { return traits_; }

  void* allocate(haarness_memory memory, size_t bytes) override {
    select_device(index_);
    void* data = nullptr;
    const cudaError_t error = memory == HAARNESS_CUDA
                                  ? cudaMalloc(&data, bytes)
                                  : cudaHostAlloc(&data, bytes, cudaHostAllocPortable);
    check(error, gpu::allocating(memory, bytes).c_str());
    return data;
  }

  void release(haarness_memory memory, void* data) noexcept override {
    cudaSetDevice(index_);
    memory == HAARNESS_CUDA ? cudaFree(data) : cudaFreeHost(data);
  }

  std::unique_ptr<gpu::Queue> make_queue() override { return cuda::make_queue(index_, traits_); }

 private:
  int index_;
  gpu::Traits traits_;
};

}  // namespace

int device_count() {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) throw sdk::Failure(HAARNESS_UNAVAILABLE, "no NVIDIA driver is installed");
  int count = 0;
  // A GPU that is there but will not start is a failure, which `auto` reports.
  const cudaError_t error = cudaGetDeviceCount(&count);
  const bool is_absent = error == cudaErrorNoDevice || error == cudaErrorStubLibrary;
  check(error, "find a GPU", is_absent ? HAARNESS_UNAVAILABLE : HAARNESS_FAILED);
  return count;
}

gpu::Traits traits_of(int device) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device), "query the GPU");
  return {.description = properties.name,
          .memory = HAARNESS_CUDA,
          .compute_units = properties.multiProcessorCount,
          .most_threads = properties.maxThreadsPerBlock,
          .local_bytes = properties.sharedMemPerBlockOptin,
          .unit_local_bytes = properties.sharedMemPerMultiprocessor,
          .has_f64 = true,
          .keeps_denormals = true};
}

std::unique_ptr<gpu::Device> open_device(int device) { return std::make_unique<Device>(device); }

}  // namespace haarness::cuda
