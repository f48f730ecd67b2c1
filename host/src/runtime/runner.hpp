#pragma once

#include <functional>
#include <span>

#include "runtime/placement.hpp"
#include "runtime/record.hpp"
#include "runtime/source.hpp"

namespace haarness {

struct RunHooks {
  // Called in frame order, on the output thread. An exception ends the run.
  std::function<void(const Record&)> deliver;
  // Called on the input thread, with the placement and with the fault of each bad input.
  Notify notify = [](const std::string&) {};
  // Once it is true, the frames in flight are delivered and no more are started.
  ShouldStop should_stop = [] { return false; };
};

struct RunSummary {
  int64_t frames = 0;
  int bad_inputs = 0;  // damaged, cut short or unreadable; the run went on without them
};

// Runs the inputs in order. One thread decodes and plans, the caller's computes, and a third
// delivers, with a few frames queued between them. If a backend fails, every earlier frame is
// delivered before the error is thrown.
RunSummary run_pipeline(const Pipeline& pipeline, Placer& placer, std::span<const Input> inputs,
                        const RunHooks& hooks);

}  // namespace haarness
