#include "gpu/primitives_peers.hpp"

#include "opencl_device.hpp"

namespace haarness::test {

Replay opencl_global_atomics(const std::vector<Call>& calls) {
  constexpr const char* text = R"(
    __kernel void count_globally(__global const int4* values, __global int* counts) {
      const int4 quad = values[get_global_id(0)];
      atomic_inc(counts + quad.x);
      atomic_inc(counts + quad.y);
      atomic_inc(counts + quad.z);
      atomic_inc(counts + quad.w);
    })";
  const auto buffer = [](const Call::Argument& argument) {
    return cl::Buffer(static_cast<cl_mem>(argument.data), true);
  };
  const cl::Context context = buffer(calls[0].inputs[0]).getInfo<CL_MEM_CONTEXT>();
  const cl::Program program(context, text, true);
  return [=, queue = cl::CommandQueue(context),
          kernel = cl::Kernel(program, "count_globally")]() mutable {
    const auto check = [](cl_int status) { opencl::check(status, "count with global atomics"); };
    for (const Call& call : calls) {
      check(queue.enqueueFillBuffer(buffer(call.outputs[0]), 0, 0, call.outputs[0].bytes));
      check(kernel.setArg(0, buffer(call.inputs[0])));
      check(kernel.setArg(1, buffer(call.outputs[0])));
      check(queue.enqueueNDRangeKernel(kernel, cl::NullRange,
                                       call.inputs[0].bytes / sizeof(cl_int4), 256));
    }
    check(queue.finish());
  };
}

}  // namespace haarness::test
