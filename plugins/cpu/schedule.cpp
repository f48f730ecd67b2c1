#include "schedule.hpp"

#include <algorithm>
#include <utility>

namespace haarness::cpu {
namespace {

// Less than this takes no longer than handing it to another thread.
constexpr int64_t least_task_elements = 128 << 10;
// It stays in a second-level cache beside what the ops write.
constexpr size_t chunk_bytes = size_t{64} << 10U;

}  // namespace

Schedule::Schedule(const haarness_graph& graph, sdk::HostValues& values, int threads)
    : graph_(graph), values_(values), threads_(threads) {}

std::vector<Rows> Schedule::shares(int count, int64_t elements) const {
  const auto tasks = static_cast<int>(
      std::clamp<int64_t>(elements / least_task_elements, 1, std::min(threads_, count)));
  std::vector<Rows> shares(tasks);
  for (int task = 0; task < tasks; ++task) {
    shares[task] = {sdk::cell_start(task, tasks, count), sdk::cell_start(task + 1, tasks, count)};
  }
  return shares;
}

std::vector<Rows> Schedule::bands(int value) const {
  const haarness_shape& shape = graph_.values[value]->shape;
  return shares(shape.height, static_cast<int64_t>(sdk::element_count(shape)));
}

Phase& Schedule::next_phase() {
  if (next_phase_ == std::ssize(phases_)) phases_.emplace_back();
  return phases_[next_phase_++];
}

void Schedule::add_row_pass(int value, std::function<void(const Chunk&)> pass) {
  row_passes_.push_back({next_phase_, value, std::move(pass)});
  next_phase();
}

void Schedule::add_tasks(int count, const std::function<void(int task, int thread)>& task) {
  Phase& phase = next_phase();
  for (int index = 0; index < count; ++index) {
    phase.tasks.emplace_back([task, index](int thread) { task(index, thread); });
  }
}

void Schedule::add_finish(std::function<void()> finish) {
  phases_[next_phase_ - 1].finishes.push_back(std::move(finish));
}

void Schedule::add_band_tasks(std::span<const RowPass> passes) {
  const haarness_shape& shape = graph_.values[passes[0].value]->shape;
  const size_t row_bytes = std::max<size_t>(sdk::row_bytes(shape), 1);
  const int chunk_rows = passes.size() == 1
                             ? shape.height
                             : static_cast<int>(std::max<size_t>(chunk_bytes / row_bytes, 1));
  int band = 0;
  auto& tasks = phases_[passes[0].phase].tasks;
  for (const Rows rows : bands(passes[0].value)) {
    // In front, since they are few and long.
    tasks.emplace(tasks.begin(), [fused = std::vector(passes.begin(), passes.end()), band, rows,
                                  chunk_rows](int /*thread*/) {
      for (int y = rows.begin; y < rows.end;) {
        const Chunk chunk{band, {y, y + std::min(chunk_rows, rows.end - y)}, y == rows.begin};
        for (const RowPass& pass : fused) pass.run(chunk);
        y = chunk.rows.end;
      }
    });
    ++band;
  }
}

std::vector<Phase> Schedule::build(void (*plan_node)(const sdk::Node&, Schedule&)) {
  std::vector<int> ready_in(graph_.value_count, 0);
  for (int index = 0; index < graph_.node_count; ++index) {
    const sdk::Node node(graph_, index);
    next_phase_ = 0;
    for (const int input : node.inputs()) {
      if (input != HAARNESS_ABSENT) next_phase_ = std::max(next_phase_, ready_in[input]);
    }
    plan_node(node, *this);
    for (const int output : node.outputs()) {
      if (output != HAARNESS_ABSENT) ready_in[output] = next_phase_;
    }
  }
  const auto group_of = [](const RowPass& pass) { return std::pair(pass.phase, pass.value); };
  std::ranges::stable_sort(row_passes_, {}, group_of);
  for (auto first = row_passes_.begin(); first != row_passes_.end();) {
    const auto end = std::ranges::upper_bound(row_passes_, group_of(*first), {}, group_of);
    add_band_tasks({first, end});
    first = end;
  }
  return std::move(phases_);
}

}  // namespace haarness::cpu
