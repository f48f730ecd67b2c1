// One op made ready for views of certain shapes, and the cache that keeps such calls.
#pragma once

#include <any>
#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "api/arguments.hpp"
#include "runtime/placed_graph.hpp"

namespace haarness {

// With the arguments' shapes, all that decides a call's graph.
struct CallKey {
  const char* op;                     // a literal, compared by its address
  std::array<int64_t, 6> words = {};  // the options
  std::span<const std::byte> list = {};
};

// A call's graph while it is being built.
struct CallDraft {
  Graph graph;
  // For each argument, its value or HAARNESS_ABSENT. Those of the inputs are set beforehand.
  std::vector<ValueId> ports;
  std::any reader;  // whatever the op needs to derive its result
};

class Call {
 public:
  // Throws a usage error if an output has the wrong shape.
  Call(const CallKey& key, std::span<const Argument> arguments, CallDraft draft, Placer& placer);

  bool suits(const CallKey& key, std::span<const Argument> arguments) const;
  void run(std::span<const Argument> arguments);

  std::span<const Value> values() const { return values_; }
  template <class T>
  const T& reader() const {
    return std::any_cast<const T&>(reader_);
  }

 private:
  friend class CallCache;

  const char* op_;
  decltype(CallKey::words) words_;
  std::vector<std::byte> list_;
  std::vector<Shape> shapes_;
  std::vector<ValueId> ports_;
  std::any reader_;
  PlacedGraph graph_;
  std::vector<Value> values_;
  size_t bytes_ = 0;  // of the arrays that are not the caller's
  std::atomic<bool> busy_ = true;
};

// The calls used last. A plan is for one thread at a time, so threads that make the same call at
// once each get their own.
class CallCache {
 public:
  static constexpr size_t max_calls = 64;
  static constexpr size_t max_bytes = size_t{512} << 20;

  struct Release {
    void operator()(Call* call) const { call->busy_.store(false, std::memory_order_release); }
  };
  // While it lives, no other thread gets the call, and the cache keeps it.
  using Lease = std::unique_ptr<Call, Release>;

  // Null if no such call is idle.
  Lease find(const CallKey& key, std::span<const Argument> arguments);
  // Drops the longest unused calls to keep within the limits.
  Lease add(std::unique_ptr<Call> call);

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<Call>> calls_;  // the latest first
};

}  // namespace haarness
