// A node of the graph as a list of launches.
#pragma once

#include <haarness/sdk/graph.hpp>

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "arguments.hpp"
#include "device.hpp"
#include "memory.hpp"

namespace haarness::gpu {

// An array in device memory. For a list, rows.width is its capacity.
struct View {
  void* memory = nullptr;
  Rows rows{};
};

// Scratch memories hold nothing from one op to the next, so the ops of a slot share them.
inline constexpr int scratch_count = 3;
using ScratchBytes = std::array<size_t, scratch_count>;

// Where a slot's values are for one frame.
struct Bindings {
  std::vector<View> values;
  std::array<void*, scratch_count> scratch{};
};

// It never changes, and owns the read-only data that all slots share.
class Op {
 public:
  virtual ~Op() = default;
  virtual ScratchBytes scratch_bytes() const { return {}; }
  virtual void record(const Bindings& bindings, std::vector<Launch>& launches) const = 0;
};

// One for each file in ops/.
struct OpKind {
  const char* name;
  double seconds_per_item;  // of sdk::work_items, on a mid-range GPU
  std::unique_ptr<Op> (*make)(const sdk::Node& node, Uploader& upload);
  // Why the device cannot be exact; NULL if every device can.
  std::optional<std::string> (*declines)(const sdk::Node& node, const Traits& traits) = nullptr;
};

template <class Derived>
std::unique_ptr<Op> make_op(const sdk::Node& node, Uploader& upload) {
  return std::make_unique<Derived>(node, upload);
}

inline std::optional<std::string> needs_f64(const sdk::Node& /*node*/, const Traits& traits) {
  if (traits.has_f64) return std::nullopt;
  return traits.description + " has no 64-bit floating point, which exact results need";
}

extern const OpKind detect_op, equalize_op, histogram_op, integral_op, resize_op, stats_op;

}  // namespace haarness::gpu
