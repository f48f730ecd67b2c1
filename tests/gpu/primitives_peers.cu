#include <cublas_v2.h>

#include <cub/device/device_reduce.cuh>

#include "gpu/cuda_replay.cuh"
#include "gpu/primitives_peers.hpp"

namespace haarness::test {
namespace {

constexpr int block_threads = 256;
constexpr int most_arguments = 3;

int count_of(const Call::Argument& argument) { return static_cast<int>(argument.bytes / 4); }

__global__ void count_globally(const int4* values, int quads, unsigned* counts) {
  const int i = blockIdx.x * block_threads + threadIdx.x;
  if (i >= quads) return;
  const int4 quad = values[i];
  for (const int value : {quad.x, quad.y, quad.z, quad.w}) atomicAdd(counts + value, 1);
}

struct Streams {
  uint4* data[2 * most_arguments];  // the inputs, then the outputs
  size_t counts[2 * most_arguments];
};

__global__ void move_bytes(Streams streams) {
  const size_t first = blockIdx.x * block_threads + threadIdx.x;
  const size_t step = size_t{gridDim.x} * block_threads;
  unsigned seen = 0;
#pragma unroll
  for (int k = 0; k < 2 * most_arguments; ++k) {
#pragma unroll 4
    for (size_t i = first; i < streams.counts[k]; i += step) {
      if (k >= most_arguments) {
        streams.data[k][i] = {seen, seen, seen, seen};
      } else {
        const uint4 words = streams.data[k][i];
        seen += words.x ^ words.y ^ words.z ^ words.w;
      }
    }
  }
  // A use that keeps the loads of threads with nothing to write.
  if (seen == 0x9e3779b9) streams.data[most_arguments]->x = seen;
}

}  // namespace

Replay cub_sum(const std::vector<Call>& calls) {
  return Recorder().record(calls, [](const Call& call, cudaStream_t stream, void* scratch) {
    size_t bytes = Recorder::scratch_bytes;
    check(cub::DeviceReduce::Sum(scratch, bytes, static_cast<const int*>(call.inputs[0].data),
                                 static_cast<int64_t*>(call.outputs[0].data),
                                 count_of(call.inputs[0]), stream));
  });
}

Replay cublas_dot(const std::vector<Call>& calls) {
  const Recorder recorder;
  cublasHandle_t created = nullptr;
  check(cublasCreate(&created));
  const std::shared_ptr<cublasContext> blas(created, cublasDestroy);
  check(cublasSetStream(blas.get(), recorder.stream()));
  check(cublasSetWorkspace(blas.get(), recorder.scratch(), Recorder::scratch_bytes));
  check(cublasSetPointerMode(blas.get(), CUBLAS_POINTER_MODE_DEVICE));
  const Replay replay = recorder.record(calls, [&](const Call& call, cudaStream_t, void*) {
    check(cublasSdot(blas.get(), count_of(call.inputs[0]), static_cast<float*>(call.inputs[0].data),
                     1, static_cast<float*>(call.inputs[1].data), 1,
                     static_cast<float*>(call.outputs[0].data)));
  });
  return [blas, replay] { replay(); };
}

Replay cuda_global_atomics(const std::vector<Call>& calls) {
  return Recorder().record(calls, [](const Call& call, cudaStream_t stream, void*) {
    const int quads = count_of(call.inputs[0]) / 4;
    check(cudaMemsetAsync(call.outputs[0].data, 0, call.outputs[0].bytes, stream));
    count_globally<<<(quads + block_threads - 1) / block_threads, block_threads, 0, stream>>>(
        static_cast<int4*>(call.inputs[0].data), quads,
        static_cast<unsigned*>(call.outputs[0].data));
    check(cudaGetLastError());
  });
}

Replay memory_floor(const std::vector<Call>& calls) {
  int units = 0;
  check(cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, 0));
  return Recorder().record(calls, [&](const Call& call, cudaStream_t stream, void*) {
    Streams streams{};
    for (int k = 0; k < 2 * most_arguments; ++k) {
      const auto& arguments = k < most_arguments ? call.inputs : call.outputs;
      const size_t index = k % most_arguments;
      if (index >= arguments.size()) continue;
      streams.data[k] = static_cast<uint4*>(arguments[index].data);
      streams.counts[k] = arguments[index].bytes / sizeof(uint4);
    }
    move_bytes<<<8 * units, block_threads, 0, stream>>>(streams);
    check(cudaGetLastError());
  });
}

}  // namespace haarness::test
