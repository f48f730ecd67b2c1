#include <npp.h>

#include <cub/device/device_histogram.cuh>
#include <memory>
#include <stdexcept>
#include <string>

#include "gpu/peers.hpp"

namespace haarness::test {
namespace {

// CUDA and NPP both give 0 for success.
void check(int status) {
  if (status != 0) throw std::runtime_error("a peer failed with status " + std::to_string(status));
}

__global__ void widen(const uchar4* from, int4* to, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const uchar4 pixels = from[i];
  to[i] = {pixels.x, pixels.y, pixels.z, pixels.w};
}

NppStreamContext npp_context(cudaStream_t stream) {
  cudaDeviceProp device{};
  check(cudaGetDeviceProperties(&device, 0));
  NppStreamContext context{};
  context.hStream = stream;
  context.nMultiProcessorCount = device.multiProcessorCount;
  context.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
  context.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
  context.nSharedMemPerBlock = device.sharedMemPerBlock;
  context.nCudaDevAttrComputeCapabilityMajor = device.major;
  context.nCudaDevAttrComputeCapabilityMinor = device.minor;
  context.nStreamFlags = cudaStreamNonBlocking;
  return context;
}

constexpr size_t scratch_bytes = size_t{64} << 20;

void enqueue(Peer peer, NppiSize size, const PeerCall& call, Npp8u* scratch,
             const NppStreamContext& npp) {
  const auto* image = static_cast<const Npp8u*>(call.image);
  auto* first = static_cast<int*>(call.outputs[0]);
  const int pixels = size.width * size.height;
  const int entries = size.width + 1;
  switch (peer) {
    case Peer::widen:
      widen<<<(pixels / 4 + 255) / 256, 256, 0, npp.hStream>>>(
          reinterpret_cast<const uchar4*>(image), reinterpret_cast<int4*>(first), pixels / 4);
      return check(cudaGetLastError());
    case Peer::npp_integral:
      return check(nppiIntegral_8u32s_C1R_Ctx(image, size.width, first, 4 * entries, size, 0, npp));
    case Peer::npp_integral_squares:
      return check(nppiSqrIntegral_8u32s64f_C1R_Ctx(image, size.width, first, 4 * entries,
                                                    static_cast<double*>(call.outputs[1]),
                                                    8 * entries, size, 0, 0, npp));
    case Peer::cub_histogram: {
      size_t bytes = scratch_bytes;
      return check(cub::DeviceHistogram::HistogramEven(scratch, bytes, image, first, 257, 0, 256,
                                                       pixels, npp.hStream));
    }
    case Peer::npp_stats: {
      auto* moments = reinterpret_cast<double*>(first);
      auto* points = reinterpret_cast<NppiPoint*>(moments + 2);
      auto* extremes = reinterpret_cast<Npp8u*>(points + 2);
      check(
          nppiMean_StdDev_8u_C1R_Ctx(image, size.width, size, scratch, moments, moments + 1, npp));
      return check(nppiMinMaxIndx_8u_C1R_Ctx(image, size.width, size, extremes, extremes + 1,
                                             points, points + 1, scratch, npp));
    }
  }
}

}  // namespace

std::function<void()> record_peer(Peer peer, const haarness_shape& image,
                                  const std::vector<PeerCall>& calls) {
  cudaStream_t new_stream = nullptr;
  check(cudaStreamCreateWithFlags(&new_stream, cudaStreamNonBlocking));
  const std::shared_ptr<CUstream_st> stream(new_stream, cudaStreamDestroy);
  Npp8u* new_scratch = nullptr;
  check(cudaMalloc(&new_scratch, scratch_bytes));
  const std::shared_ptr<Npp8u> scratch(new_scratch, cudaFree);
  const NppStreamContext npp = npp_context(stream.get());

  check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeRelaxed));
  for (const PeerCall& call : calls) {
    enqueue(peer, {image.width, image.height}, call, scratch.get(), npp);
  }
  cudaGraph_t new_graph = nullptr;
  check(cudaStreamEndCapture(stream.get(), &new_graph));
  const std::shared_ptr<CUgraph_st> graph(new_graph, cudaGraphDestroy);
  cudaGraphExec_t new_replay = nullptr;
  check(cudaGraphInstantiate(&new_replay, graph.get()));
  const std::shared_ptr<CUgraphExec_st> replay(new_replay, cudaGraphExecDestroy);
  return [stream, scratch, replay] {
    check(cudaGraphLaunch(replay.get(), stream.get()));
    check(cudaStreamSynchronize(stream.get()));
  };
}

}  // namespace haarness::test
