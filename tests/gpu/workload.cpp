#include "gpu/workload.hpp"

#include <cstring>
#include <span>

namespace haarness::test {

Workload::Workload(const Backend& backend, const Job& job, int calls)
    : backend_(backend), calls_(calls) {
  for (Call& call : calls_) {
    const auto first = static_cast<ValueId>(graph_.values.size());
    for (const Array& input : job.inputs) graph_.add_input(input.shape());
    job.add_op(graph_, first);
    for (ValueId id = first; id < std::ssize(graph_.values); ++id) {
      graph_.export_value(id);
      const Shape shape = graph_.values[id].shape;
      const Buffer buffer =
          arrays_.emplace_back(backend.allocate(shape, backend.device_memory())).buffer();
      const bool is_input = graph_.values[id].role == HAARNESS_INPUT;
      (is_input ? call.inputs : call.outputs).push_back({buffer.data, Array::size_bytes(shape)});
      if (!is_input) continue;
      backend.copy(shape, (first == 0 ? job.inputs[id] : arrays_[id - first]).buffer(), buffer);
    }
  }
}

Replay Workload::backend_replay() const {
  std::vector<Buffer> buffers(arrays_.size());
  std::ranges::transform(arrays_, buffers.begin(), &Array::buffer);
  return [buffers, plan = std::make_shared<Plan>(backend_, graph_)] {
    plan->submit(0, buffers);
    plan->wait(0);
  };
}

Samples Workload::time_backend(int runs) { return time(runs, backend_replay()); }

Samples Workload::time_rival(Rival rival, int runs) { return time(runs, rival(calls_)); }

std::vector<Array> Workload::outputs() const {
  std::vector<Array> copies;
  for (const Array& output : std::span(arrays_).last(calls_[0].outputs.size())) {
    backend_.copy(output.shape(), output.buffer(), copies.emplace_back(output.shape()).buffer());
  }
  return copies;
}

Samples Workload::time(int runs, const Replay& replay) {
  for (const Array& output : std::span(arrays_).last(calls_[0].outputs.size())) {
    const Array spoilt(output.shape());
    std::memset(spoilt.buffer().data, 0x5a, Array::size_bytes(spoilt.shape()));
    backend_.copy(spoilt.shape(), spoilt.buffer(), output.buffer());
  }
  return {runs, static_cast<int>(calls_.size()), replay};
}

}  // namespace haarness::test
