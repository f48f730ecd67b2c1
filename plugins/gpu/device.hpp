// All that the launch plan needs from CUDA or OpenCL. Faults are thrown as sdk::Failure.
#pragma once

#include <haarness/plugin.h>

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "arguments.hpp"

namespace haarness::gpu {

struct Traits {
  std::string description;
  haarness_memory memory = 0;  // HAARNESS_CUDA or HAARNESS_OPENCL
  int compute_units = 1;
  int most_threads = group_size;  // that a group of any kernel can have
  size_t local_bytes = 0;         // the most local memory that a group can have
  size_t unit_local_bytes = 0;    // that of a compute unit, for all the groups on it
  bool has_f64 = false;
  bool keeps_denormals = false;  // in f32
};

// Read-only data that all threads read at the same place. A device uses the copy that suits it.
struct Constants {
  std::span<const std::byte> host;
  void* device = nullptr;
};

// A kernel takes its memories, then its arguments, then, with constants, EXTRA_PARAMETERS.
struct Launch {
  const char* program;  // as programs.cmake names it
  const char* kernel;
  size_t groups;  // at least 1
  std::vector<void*> memories;
  std::vector<std::byte> arguments;
  Constants constants = {};
  size_t local_bytes = 0;
  int threads = group_size;  // more only for a KERNEL_OF_ANY_SIZE
  // It may start once the launch before it has called let_next_start, or is ending. It calls
  // await_previous before it touches memory that the other may still be using.
  bool starts_early = false;
};

template <class Arguments>
std::vector<std::byte> bytes_of(const Arguments& arguments) {
  const auto bytes = std::as_bytes(std::span(&arguments, 1));
  return {bytes.begin(), bytes.end()};
}

// Whether a copy has no gaps on either side. Drivers are faster with those.
inline bool is_one_block(size_t row_bytes, int rows, const haarness_buffer& from,
                         const haarness_buffer& to) {
  return rows == 1 || (from.stride_bytes == row_bytes && to.stride_bytes == row_bytes);
}

// Runs commands in order, beside those of other queues. For one thread at a time. Destroying it
// waits for them.
class Queue {
 public:
  virtual ~Queue() = default;
  // May wait for earlier commands if one side is pageable host memory.
  virtual void copy(size_t row_bytes, int rows, const haarness_buffer& from,
                    const haarness_buffer& to) = 0;
  // Sets what `run` starts, and builds the kernels if need be. The queue is idle.
  virtual void load(std::vector<Launch> launches) = 0;
  virtual void run() = 0;
  virtual void finish() = 0;
  // As `finish`, for when a fault is already being reported.
  virtual void drain() noexcept = 0;
};

// What a device "could not" do when `allocate` fails.
inline std::string allocating(haarness_memory memory, size_t bytes) {
  return "allocate " + std::to_string(bytes) + " bytes of " +
         (memory == HAARNESS_PINNED ? "pinned" : "device") + " memory";
}

// For any number of threads at once.
class Device {
 public:
  virtual ~Device() = default;
  virtual const Traits& traits() const = 0;
  // `memory` is HAARNESS_PINNED or the device's own.
  virtual void* allocate(haarness_memory memory, size_t bytes) = 0;
  virtual void release(haarness_memory memory, void* data) noexcept = 0;
  virtual std::unique_ptr<Queue> make_queue() = 0;
};

}  // namespace haarness::gpu
