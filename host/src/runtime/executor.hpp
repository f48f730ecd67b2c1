#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "runtime/pipeline.hpp"
#include "runtime/placement.hpp"

namespace haarness {

// The memory for one picture and all that comes back from the backends for it.
struct Frame {
  std::shared_ptr<const BoundPipeline> pipeline;
  std::vector<Value> values;  // for each value of the graph; empty for those that stay in a plan

  const Array& image() const { return values[first_image].array; }
  // The image, or a table, of a step that keeps its arrays.
  const Array& array(size_t step, size_t index = 0) const {
    return values[pipeline->bindings[step].arrays[index]].array;
  }
};

// Runs a pipeline on frames of one size. It knows nothing of files or threads.
class Executor {
 public:
  // `frames` is how many are expected, for Placer::place.
  Executor(const Pipeline& pipeline, Size size, Placer& placer, int64_t frames);

  Size size() const { return pipeline_->size(); }
  // How many frames can be in flight.
  int slots() const { return static_cast<int>(in_flight_.size()); }
  // "equalize, faces on openmp (AVX2, 4 threads)"; empty if no stage needs a backend.
  std::string placement() const;

  // A frame whose image is to be filled in. Its memory is used again once the caller lets go of it,
  // and may outlive the executor. Any thread may call this; the rest is for one at a time.
  std::shared_ptr<Frame> acquire();

  // Starts the frame in an idle slot.
  void submit(int slot, std::shared_ptr<Frame> frame);
  // Returns the slot's frame with its results. The slot is then idle, even after a failure.
  std::shared_ptr<Frame> wait(int slot);

 private:
  struct Pool {
    std::mutex mutex;
    std::vector<std::unique_ptr<Frame>> idle;
  };

  std::unique_ptr<Frame> allocate() const;
  void start(size_t segment, int slot, const Frame& frame);
  void finish(size_t segment, int slot, Frame& frame);

  std::shared_ptr<const BoundPipeline> pipeline_;
  std::shared_ptr<Pool> pool_ = std::make_shared<Pool>();
  // Before the plans, which wait for these frames when they are destroyed.
  std::vector<std::shared_ptr<Frame>> in_flight_;
  std::vector<PlannedSegment> segments_;
  // The segment that runs between `submit` and `wait`: the first whose backend has several slots,
  // or else the last. The others run one frame at a time, before and after it.
  size_t overlapped_ = 0;
  // For each value that leaves a plan, the segment whose backend allocates it.
  std::vector<const PlannedSegment*> allocators_;
  // For each segment and slot, what was last submitted.
  std::vector<std::vector<std::vector<Buffer>>> buffers_;
};

}  // namespace haarness
