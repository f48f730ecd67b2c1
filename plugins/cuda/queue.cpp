// A stream. Launches that are run a second time become a graph, which is replayed from then on.
#include <type_traits>
#include <utility>

#include "check.hpp"
#include "cuda_device.hpp"
#include "kernels.hpp"

namespace haarness::cuda {
namespace {

template <class Handle, cudaError_t (*destroy)(Handle)>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>,
                              std::integral_constant<decltype(destroy), destroy>>;

class Queue : public gpu::Queue {
 public:
  Queue(int device, size_t local_bytes) : device_(device), local_bytes_(local_bytes) {
    select_device(device_);
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
    stream_.reset(stream);
  }
  ~Queue() override { Queue::drain(); }

  void copy(size_t row_bytes, int rows, const haarness_buffer& from,
            const haarness_buffer& to) override {
    select_device(device_);
    const void* source = static_cast<const std::byte*>(from.data) + from.offset_bytes;
    void* target = static_cast<std::byte*>(to.data) + to.offset_bytes;
    check(gpu::is_one_block(row_bytes, rows, from, to)
              ? cudaMemcpyAsync(target, source, row_bytes * rows, cudaMemcpyDefault, stream_.get())
              : cudaMemcpy2DAsync(target, to.stride_bytes, source, from.stride_bytes, row_bytes,
                                  rows, cudaMemcpyDefault, stream_.get()),
          "copy an array");
  }

  void load(std::vector<gpu::Launch> launches) override {
    select_device(device_);
    launches_ = std::move(launches);
    graph_.reset();
    has_run_ = false;
    for (gpu::Launch& launch : launches_) prepare(launch);
  }

  void run() override {
    select_device(device_);
    if (!std::exchange(has_run_, true)) {
      check(launch_all(), "launch a kernel");
      return;
    }
    if (!graph_) capture();
    check(cudaGraphLaunch(graph_.get(), stream_.get()), "launch a graph");
  }

  void finish() override { check(cudaStreamSynchronize(stream_.get()), "finish work on the GPU"); }
  void drain() noexcept override { cudaStreamSynchronize(stream_.get()); }

 private:
  static const void* kernel_of(const gpu::Launch& launch) {
    return find_kernel(launch.program, launch.kernel);
  }

  void prepare(gpu::Launch& launch) const {
    if (!launch.starts_early && launch.local_bytes == 0) return;
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, kernel_of(launch)), "load a kernel");
    // Code for an earlier architecture has no way to wait.
    if (attributes.ptxVersion < 90) launch.starts_early = false;
    if (launch.local_bytes == 0) return;
    // The limit is the kernel's, not the launch's, so all plans set the same.
    check(cudaFuncSetAttribute(kernel_of(launch), cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(local_bytes_ - attributes.sharedSizeBytes)),
          "give a kernel shared memory");
  }

  cudaError_t launch_all() {
    for (gpu::Launch& launch : launches_) {
      parameters_.clear();
      for (void*& memory : launch.memories) parameters_.push_back(static_cast<void*>(&memory));
      parameters_.push_back(launch.arguments.data());
      parameters_.push_back(const_cast<std::byte*>(launch.constants.host.data()));
      cudaLaunchAttribute early{};
      early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
      early.val.programmaticStreamSerializationAllowed = 1;
      const cudaLaunchConfig_t config{dim3(launch.groups),
                                      dim3(launch.threads),
                                      launch.local_bytes,
                                      stream_.get(),
                                      &early,
                                      launch.starts_early ? 1U : 0U};
      const cudaError_t error = cudaLaunchKernelExC(&config, kernel_of(launch), parameters_.data());
      if (error != cudaSuccess) return error;
    }
    return cudaSuccess;
  }

  void capture() {
    check(cudaStreamBeginCapture(stream_.get(), cudaStreamCaptureModeRelaxed), "record a graph");
    const cudaError_t launched = launch_all();
    cudaGraph_t recorded = nullptr;
    const cudaError_t ended = cudaStreamEndCapture(stream_.get(), &recorded);
    const Owned<cudaGraph_t, cudaGraphDestroy> owner(recorded);
    check(launched, "launch a kernel");
    check(ended, "record a graph");
    cudaGraphExec_t graph = nullptr;
    check(cudaGraphInstantiate(&graph, recorded), "build a graph");
    graph_.reset(graph);
  }

  int device_;
  size_t local_bytes_;
  Owned<cudaStream_t, cudaStreamDestroy> stream_;
  Owned<cudaGraphExec_t, cudaGraphExecDestroy> graph_;
  std::vector<gpu::Launch> launches_;
  std::vector<void*> parameters_;
  bool has_run_ = false;
};

}  // namespace

std::unique_ptr<gpu::Queue> make_queue(int device, const gpu::Traits& traits) {
  return std::make_unique<Queue>(device, traits.local_bytes);
}

}  // namespace haarness::cuda
