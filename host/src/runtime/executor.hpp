#pragma once

#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "runtime/pipeline.hpp"
#include "runtime/placed_graph.hpp"

namespace haarness {

// The memory for one picture and all that comes back from the backends for it.
struct Frame {
  std::shared_ptr<const BoundPipeline> pipeline;
  std::vector<Value> values;  // for each value of the graph; empty for those that stay in a plan

  const Array& image() const { return values[first_image].array; }
  // Null unless a stage reads it.
  const Array* rgb() const {
    return pipeline->rgb == HAARNESS_ABSENT ? nullptr : &values[pipeline->rgb].array;
  }
  // The image, or a table, of a step that keeps its arrays.
  const Array& array(size_t step, size_t index = 0) const {
    return values[pipeline->bindings[step].arrays[index]].array;
  }
};

// Runs a pipeline on frames of one format. It knows nothing of files or threads.
class Executor {
 public:
  // `frames` is how many are expected, for Placer::place.
  Executor(const Pipeline& pipeline, const Format& format, Placer& placer, int64_t frames);

  const BoundPipeline& pipeline() const { return *pipeline_; }
  const Format& format() const { return pipeline_->format; }
  // How many frames can be in flight.
  int slots() const { return static_cast<int>(in_flight_.size()); }
  // "equalize, faces on openmp (AVX2, 4 threads)"; empty if no stage needs a backend.
  std::string placement() const;

  // A frame whose image is to be filled in. Its memory is used again once the caller lets go of it,
  // and may outlive the executor. Any thread may call this; the rest is for one at a time.
  std::shared_ptr<Frame> acquire();

  // Says that the next frame starts a source.
  void forget_earlier_frames() { earlier_ = {}; }
  // Starts the frame in an idle slot. Frames are submitted, and waited for, in their own order.
  void submit(int slot, std::shared_ptr<Frame> frame);
  // Returns the slot's frame with its results. The slot is then idle, even after a failure.
  std::shared_ptr<Frame> wait(int slot);

 private:
  struct Pool {
    std::mutex mutex;
    std::vector<std::unique_ptr<Frame>> idle;
  };

  // The frames that stages compare with, which stay out of the pool meanwhile.
  using EarlierFrames = std::array<std::shared_ptr<const Frame>, 2>;  // indexed by Earlier
  struct Slot {
    std::shared_ptr<Frame> frame;
    EarlierFrames earlier;
  };

  std::unique_ptr<Frame> allocate() const;
  void lend_earlier_values(const std::shared_ptr<Frame>& frame);
  void copy_earlier_results(const Slot& slot) const;

  std::shared_ptr<const BoundPipeline> pipeline_;
  std::shared_ptr<Pool> pool_ = std::make_shared<Pool>();
  EarlierFrames earlier_;
  // Zeros, which a plan reads in place of a frame before the first.
  std::map<ValueId, Array> blanks_;
  // Before the plans, which wait for these frames when they are destroyed.
  std::vector<Slot> in_flight_;
  PlacedGraph graph_;
  // The segment that runs between `submit` and `wait`: the first whose backend has several slots,
  // or else the last. The others run one frame at a time, before and after it.
  size_t overlapped_ = 0;
};

}  // namespace haarness
