#include <npp.h>

#include <cub/device/device_histogram.cuh>

#include "gpu/cuda_replay.cuh"
#include "gpu/peers.hpp"

namespace haarness::test {
namespace {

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
      size_t bytes = Recorder::scratch_bytes;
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
  const Recorder recorder;
  const NppStreamContext npp = npp_context(recorder.stream());
  return recorder.record(calls, [&](const PeerCall& call, cudaStream_t, void* scratch) {
    enqueue(peer, {image.width, image.height}, call, static_cast<Npp8u*>(scratch), npp);
  });
}

}  // namespace haarness::test
