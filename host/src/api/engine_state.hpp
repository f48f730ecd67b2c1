#pragma once

#include <haarness/engine.hpp>

#include <functional>
#include <optional>

#include "api/calls.hpp"

namespace haarness {

// What the copies of an Engine share. Any thread may use it.
class EngineState {
 public:
  EngineState(Registry registry, const BackendChoice& choice, const Notify& notify);

  const Registry& registry() const { return registry_; }
  const std::string& description() const { return description_; }
  haarness_memory device_memory() const { return device_memory_; }
  int64_t plans_made() const { return plans_made_; }

  // Throws a usage error for memory that the backend does not have.
  Array allocate(const Shape& shape, haarness_memory memory) const;
  // The views have been checked, and have the same shape.
  void copy(const View& from, const Buffer& to) const;

  // Calls plan(placer), one thread at a time.
  template <class Plan>
  auto with_placer(const Plan& plan) {
    const std::scoped_lock lock(placer_mutex_);
    ++plans_made_;
    return plan(placer_);
  }

  // Checks the arguments and runs the op. `build(CallDraft&)` adds it to a graph, if that is
  // needed. The first argument is the image.
  template <class Build>
  CallCache::Lease run(const CallKey& key, std::span<const Argument> arguments,
                       const Build& build) {
    return at_place(key.op, [&] {
      check_arguments(arguments, device_memory_);
      CallCache::Lease call = cache_.find(key, arguments);
      if (!call) call = prepare(key, arguments, std::cref(build));
      call->run(arguments);
      return call;
    });
  }

 private:
  CallCache::Lease prepare(const CallKey& key, std::span<const Argument> arguments,
                           const std::function<void(CallDraft&)>& build);

  Registry registry_;
  std::mutex placer_mutex_;
  Placer placer_;
  std::optional<Backend> alone_;  // the backend, if one was named alone
  std::string description_;
  haarness_memory device_memory_ = HAARNESS_HOST;
  std::atomic<int64_t> plans_made_ = 0;
  CallCache cache_;
};

}  // namespace haarness
