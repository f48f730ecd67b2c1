#pragma once

#include <haarness/sdk/graph.hpp>
#include <haarness/sdk/host_values.hpp>

#include <functional>
#include <span>
#include <vector>

namespace haarness::cpu {

struct Rows {
  int begin = 0;
  int end = 0;
};

// Part of a row pass. The calls for one band come in order, on one thread.
struct Chunk {
  int band = 0;
  Rows rows;
  bool starts_band = false;
};

// Tasks that may run in any order and at once, and then `finishes`, one at a time.
struct Phase {
  std::vector<std::function<void(int thread)>> tasks;
  std::vector<std::function<void()>> finishes;
};

// Cuts a graph's work into phases. Each op adds its passes, which run in the order added and after
// those that make its inputs. Row passes over one image in one phase are fused: a task takes a
// cache-sized chunk through all of them before it reads the next.
class Schedule {
 public:
  Schedule(const haarness_graph& graph, sdk::HostValues& values, int threads);

  int threads() const { return threads_; }
  // At run time, these are the current frame's.
  sdk::HostValues& values() const { return values_; }

  // Shares `count` items, which are `elements` of work in all, among as many tasks as pay off.
  std::vector<Rows> shares(int count, int64_t elements) const;
  // How a row pass shares this value's rows among tasks.
  std::vector<Rows> bands(int value) const;

  void add_row_pass(int value, std::function<void(const Chunk&)> pass);
  void add_tasks(int count, const std::function<void(int task, int thread)>& task);
  // Runs when the pass added last has ended.
  void add_finish(std::function<void()> finish);

  // Calls `plan_node` for each node, and returns what it added.
  std::vector<Phase> build(void (*plan_node)(const sdk::Node&, Schedule&));

 private:
  struct RowPass {
    int phase;
    int value;
    std::function<void(const Chunk&)> run;
  };

  Phase& next_phase();
  void add_band_tasks(std::span<const RowPass> passes);

  const haarness_graph& graph_;
  sdk::HostValues& values_;
  int threads_;
  std::vector<Phase> phases_;
  std::vector<RowPass> row_passes_;
  int next_phase_ = 0;  // for the node being planned
};

}  // namespace haarness::cpu
