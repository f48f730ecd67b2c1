// An in-order command queue. Each launch has a kernel object of its own, with its arguments set.
#include <cstring>

#include "opencl_device.hpp"

namespace haarness::opencl {
namespace {

class Queue : public gpu::Queue {
 public:
  Queue(cl::CommandQueue queue, ProgramCache& programs, bool constants_by_value)
      : queue_(std::move(queue)), programs_(&programs), constants_by_value_(constants_by_value) {}
  ~Queue() override { Queue::drain(); }

  void copy(size_t row_bytes, int rows, const haarness_buffer& from,
            const haarness_buffer& to) override {
    check(gpu::is_one_block(row_bytes, rows, from, to) ? copy_block(row_bytes * rows, from, to)
                                                       : copy_rows(row_bytes, rows, from, to),
          "copy an array");
    check(queue_.flush(), "copy an array");
  }

  void load(std::vector<gpu::Launch> launches) override {
    kernels_.resize(launches.size());
    for (size_t i = 0; i < launches.size(); ++i) {
      const gpu::Launch& launch = launches[i];
      Kernel& kernel = kernels_[i];
      if (kernel.program != launch.program || kernel.name != launch.kernel) {
        cl_int error = CL_SUCCESS;
        const cl::Kernel handle(programs_->get(launch.program), launch.kernel, &error);
        check(error, "create a kernel");
        kernel = {launch.program, launch.kernel, handle};
      }
      kernel.groups = launch.groups;
      kernel.threads = launch.threads;
      set_arguments(kernel.handle, launch);
    }
  }

  void run() override {
    for (const Kernel& kernel : kernels_) {
      check(queue_.enqueueNDRangeKernel(kernel.handle, cl::NullRange,
                                        kernel.groups * kernel.threads, kernel.threads),
            "launch a kernel");
    }
    check(queue_.flush(), "launch a kernel");
  }

  void finish() override { check(queue_.finish(), "finish work on the device"); }
  void drain() noexcept override { queue_.finish(); }

 private:
  struct Kernel {
    std::string_view program;
    std::string_view name;
    cl::Kernel handle;
    size_t groups = 0;
    size_t threads = 0;
  };

  void set_arguments(cl::Kernel& kernel, const gpu::Launch& launch) const {
    cl_uint index = 0;
    const auto set = [&](size_t bytes, const void* value) {
      check(kernel.setArg(index++, bytes, value), "pass an argument to a kernel");
    };
    for (void* const& memory : launch.memories) {
      set(sizeof(cl_mem), static_cast<const void*>(&memory));
    }
    set(launch.arguments.size(), launch.arguments.data());
    if (launch.constants.device == nullptr) return;
    if (constants_by_value_) {
      set(launch.constants.host.size(), launch.constants.host.data());
    } else {
      set(sizeof(cl_mem), static_cast<const void*>(&launch.constants.device));
    }
    set(launch.local_bytes, nullptr);
  }

  static bool on_device(const haarness_buffer& buffer) { return buffer.memory == HAARNESS_OPENCL; }
  static cl::Buffer handle(const haarness_buffer& buffer) {
    return cl::Buffer(static_cast<cl_mem>(buffer.data), true);
  }
  static std::byte* address(const haarness_buffer& buffer) {
    return static_cast<std::byte*>(buffer.data) + buffer.offset_bytes;
  }

  cl_int copy_block(size_t bytes, const haarness_buffer& from, const haarness_buffer& to) {
    if (on_device(from) && on_device(to)) {
      return queue_.enqueueCopyBuffer(handle(from), handle(to), from.offset_bytes, to.offset_bytes,
                                      bytes);
    }
    if (on_device(from)) {
      return queue_.enqueueReadBuffer(handle(from), CL_FALSE, from.offset_bytes, bytes,
                                      address(to));
    }
    if (on_device(to)) {
      return queue_.enqueueWriteBuffer(handle(to), CL_FALSE, to.offset_bytes, bytes, address(from));
    }
    std::memcpy(address(to), address(from), bytes);
    return CL_SUCCESS;
  }

  cl_int copy_rows(size_t row_bytes, size_t rows, haarness_buffer from, haarness_buffer to) {
    using Triple = std::array<size_t, 3>;
    const Triple region{row_bytes, rows, 1};
    const auto origin = [](const haarness_buffer& buffer) {
      return Triple{buffer.offset_bytes, 0, 0};
    };
    if (on_device(from) && on_device(to)) {
      return queue_.enqueueCopyBufferRect(handle(from), handle(to), origin(from), origin(to),
                                          region, from.stride_bytes, 0, to.stride_bytes, 0);
    }
    if (on_device(from)) {
      return queue_.enqueueReadBufferRect(handle(from), CL_FALSE, origin(from), Triple{}, region,
                                          from.stride_bytes, 0, to.stride_bytes, 0, address(to));
    }
    if (on_device(to)) {
      return queue_.enqueueWriteBufferRect(handle(to), CL_FALSE, origin(to), Triple{}, region,
                                           to.stride_bytes, 0, from.stride_bytes, 0, address(from));
    }
    for (size_t y = 0; y < rows; ++y) {
      std::memcpy(address(to) + y * to.stride_bytes, address(from) + y * from.stride_bytes,
                  row_bytes);
    }
    return CL_SUCCESS;
  }

  cl::CommandQueue queue_;
  ProgramCache* programs_;
  bool constants_by_value_;
  std::vector<Kernel> kernels_;
};

}  // namespace

std::unique_ptr<gpu::Queue> make_queue(cl::CommandQueue queue, ProgramCache& programs,
                                       bool constants_by_value) {
  return std::make_unique<Queue>(std::move(queue), programs, constants_by_value);
}

}  // namespace haarness::opencl
