#pragma once

#include <haarness/sdk/backend.hpp>

#include <span>
#include <string>

#include "kernels.hpp"

namespace haarness::cpu {

// Runs a frame's phases in order. A task's `thread` is below `threads`, and no other task that is
// running has it.
using Executor = void (*)(std::span<const Phase> phases, int threads);

void run_serially(std::span<const Phase> phases, int threads);

sdk::Cost estimate_cost(const haarness_graph& graph, const Kernels& kernels, int threads);

// What the CPU backends share. They differ in their kernels and their executor.
class Backend : public sdk::Backend {
 public:
  Backend(const Kernels& kernels, const std::string& instruction_set, Executor executor,
          int threads);

  const std::string& description() const override { return description_; }
  std::optional<std::string> declines(const sdk::Node& node) const override;
  std::unique_ptr<sdk::Plan> plan(const haarness_graph& graph, int slots) override;

 private:
  const Kernels& kernels_;
  Executor executor_;
  int threads_;
  std::string description_;
};

}  // namespace haarness::cpu
