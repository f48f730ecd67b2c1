// Recording a peer's calls as one CUDA graph.
#pragma once

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

namespace haarness::test {

// CUDA and its libraries all give 0 for success.
inline void check(int status) {
  if (status != 0) throw std::runtime_error("a peer failed with status " + std::to_string(status));
}

// A stream, and scratch memory for the calls on it.
class Recorder {
 public:
  static constexpr size_t scratch_bytes = size_t{64} << 20;

  Recorder() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    stream_.reset(stream, cudaStreamDestroy);
    void* scratch = nullptr;
    check(cudaMalloc(&scratch, scratch_bytes));
    scratch_.reset(scratch, cudaFree);
  }

  cudaStream_t stream() const { return stream_.get(); }
  void* scratch() const { return scratch_.get(); }

  // Calls enqueue(call, stream, scratch) for each. The result replays them all and waits.
  template <class Calls, class Enqueue>
  std::function<void()> record(const Calls& calls, const Enqueue& enqueue) const {
    check(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeRelaxed));
    for (const auto& call : calls) enqueue(call, stream(), scratch());
    cudaGraph_t new_graph = nullptr;
    check(cudaStreamEndCapture(stream(), &new_graph));
    const std::shared_ptr<CUgraph_st> graph(new_graph, cudaGraphDestroy);
    cudaGraphExec_t new_replay = nullptr;
    check(cudaGraphInstantiate(&new_replay, graph.get()));
    const std::shared_ptr<CUgraphExec_st> replay(new_replay, cudaGraphExecDestroy);
    return [owner = *this, replay] {
      check(cudaGraphLaunch(replay.get(), owner.stream()));
      check(cudaStreamSynchronize(owner.stream()));
    };
  }

 private:
  std::shared_ptr<CUstream_st> stream_;
  std::shared_ptr<void> scratch_;
};

}  // namespace haarness::test
