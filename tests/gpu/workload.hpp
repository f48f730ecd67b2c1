#pragma once

#include <functional>
#include <vector>

#include "gpu/primitives_peers.hpp"
#include "gpu/samples.hpp"
#include "plugin/backend.hpp"

namespace haarness::test {

// One op on some arrays. Its inputs are the graph's values from `first` on.
struct Job {
  std::vector<Array> inputs;
  std::function<void(Graph& graph, ValueId first)> add_op;
};

// Many calls of a job in a row, in a backend's own memory. Each call has arrays of its own, so that
// only small inputs can all stay in a cache.
class Workload {
 public:
  Workload(const Backend& backend, const Job& job, int calls);

  void run() { backend_replay()(); }
  // Both spoil the last call's outputs first. Times are for one call.
  Samples time_backend(int runs = 21);
  Samples time_rival(Rival rival, int runs = 21);
  // Those of the last call, in host memory.
  std::vector<Array> outputs() const;

 private:
  Replay backend_replay() const;
  Samples time(int runs, const Replay& replay);

  Backend backend_;
  Graph graph_;
  std::vector<Array> arrays_;
  std::vector<Call> calls_;
};

}  // namespace haarness::test
