#include "runtime/runner.hpp"

#include <atomic>
#include <deque>
#include <exception>
#include <thread>
#include <utility>

#include "runtime/queue.hpp"

namespace haarness {
namespace {

// Enough to ride out a slow frame on either side. Each one queued holds a Frame's memory.
constexpr size_t queue_frames = 3;

struct Job {
  std::shared_ptr<Executor> executor;
  Record record;
};

// Keeps up to Executor::slots() frames in flight, and passes them on in order.
class Flight {
 public:
  explicit Flight(Queue<Record>& finished) : finished_(finished) {}

  bool empty() const { return records_.empty(); }

  void start(Job job) {
    if (job.executor != executor_) {
      land_all();
      executor_ = std::move(job.executor);
      oldest_slot_ = 0;
    }
    if (job.record.index == 0) executor_->forget_earlier_frames();
    const int slots = executor_->slots();
    executor_->submit((oldest_slot_ + std::ssize(records_)) % slots, job.record.frame);
    records_.push_back(std::move(job.record));
    if (std::ssize(records_) == slots) land_oldest();
  }

  void land_oldest() {
    try {
      executor_->wait(oldest_slot_);
    } catch (...) {
      // Results after a gap would pass for an unbroken run.
      records_.clear();
      throw;
    }
    oldest_slot_ = (oldest_slot_ + 1) % executor_->slots();
    finished_.push(std::move(records_.front()));
    records_.pop_front();
  }

  void land_all() {
    while (!empty()) land_oldest();
  }

 private:
  Queue<Record>& finished_;
  std::shared_ptr<Executor> executor_;
  std::deque<Record> records_;
  int oldest_slot_ = 0;
};

class Run {
 public:
  Run(const Pipeline& pipeline, Placer& placer, std::span<const Input> inputs,
      const RunHooks& hooks)
      : pipeline_(pipeline), placer_(placer), inputs_(inputs), hooks_(hooks) {}

  RunSummary run() {
    std::exception_ptr input_error;
    std::exception_ptr compute_error;
    std::exception_ptr output_error;
    {
      const std::jthread input([&] {
        input_error = attempt([&] { decode_all(); });
        decoded_.close();
      });
      const std::jthread output([&] {
        output_error = attempt([&] { deliver_all(); });
        wind_down();
      });
      Flight flight(finished_);
      compute_error = attempt([&] { compute_all(flight); });
      if (const auto error = attempt([&] { flight.land_all(); })) compute_error = error;
      wind_down();
    }
    // The error at the earliest frame comes first.
    for (const std::exception_ptr& error : {output_error, compute_error, input_error}) {
      if (error) std::rethrow_exception(error);
    }
    return summary_;
  }

 private:
  static std::exception_ptr attempt(const std::function<void()>& body) {
    try {
      body();
      return nullptr;
    } catch (...) {
      return std::current_exception();
    }
  }

  void wind_down() {
    ending_ = true;
    decoded_.close();
    finished_.close();
  }

  bool stopping() const { return ending_ || hooks_.should_stop(); }

  void decode_all() {
    for (size_t index = 0; index < inputs_.size() && !stopping(); ++index) {
      try {
        decode(index);
      } catch (const Error& error) {
        if (planning_) throw;
        if (stopping()) return;
        hooks_.notify(error.what());
        ++summary_.bad_inputs;
      }
    }
  }

  void decode(size_t index) {
    const Input& input = inputs_[index];
    const std::unique_ptr<Source> source = input.open([this] { return stopping(); });
    Record record{.source = input.name, .input = index};
    for (; const std::optional<Picture> picture = source->next(); ++record.index) {
      record.frame_count = source->frame_count();
      record.time_us = picture->time_us;
      record.frame = acquire(picture->format, record);
      source->read(record.frame->image().buffer());
      if (const Array* rgb = record.frame->rgb()) source->read_rgb(rgb->buffer());
      if (stopping() || !decoded_.push({executor_, record})) return;
    }
    if (record.index == 0) throw Error(Fault::damaged, input.name + ": it holds no frames");
  }

  // Plans again whenever the format changes. An error from here ends the run, unless it only says
  // that the options, which suited earlier frames, do not suit this one. Among several inputs, it
  // names the one.
  std::shared_ptr<Frame> acquire(const Format& format, const Record& record) {
    planning_ = true;
    if (!executor_ || executor_->format() != format) {
      const int64_t length = record.frame_count > 0 ? record.frame_count : unknown_length_frames;
      // Photos come in many sizes, and each size needs a plan, so one must repay its own.
      const int64_t frames = length == 1 ? 1 : length * std::ssize(inputs_);
      try {
        executor_ = std::make_shared<Executor>(pipeline_, format, placer_, frames);
      } catch (const Error& error) {
        if (error.fault() != Fault::usage || (!executor_ && inputs_.size() == 1)) throw;
        planning_ = !executor_;
        refuse(std::string(record.source), error.what());
      }
      if (std::string placement = executor_->placement(); placement != placement_) {
        placement_ = std::move(placement);
        hooks_.notify("running " + placement_);
      }
    }
    std::shared_ptr<Frame> frame = executor_->acquire();
    planning_ = false;
    return frame;
  }

  void compute_all(Flight& flight) {
    while (true) {
      // A finished frame is not held back for an input that is slow.
      while (!flight.empty() && decoded_.empty()) flight.land_oldest();
      std::optional<Job> job = decoded_.pop();
      if (!job || stopping()) return;
      flight.start(std::move(*job));
    }
  }

  void deliver_all() {
    while (const std::optional<Record> record = finished_.pop()) {
      hooks_.deliver(*record);
      ++summary_.frames;
    }
  }

  const Pipeline& pipeline_;
  Placer& placer_;
  std::span<const Input> inputs_;
  const RunHooks& hooks_;

  Queue<Job> decoded_{queue_frames};
  Queue<Record> finished_{queue_frames};
  std::atomic<bool> ending_ = false;
  RunSummary summary_;  // each member is one thread's

  // The input thread's.
  std::shared_ptr<Executor> executor_;
  std::string placement_;
  bool planning_ = false;
};

}  // namespace

RunSummary run_pipeline(const Pipeline& pipeline, Placer& placer, std::span<const Input> inputs,
                        const RunHooks& hooks) {
  return Run(pipeline, placer, inputs, hooks).run();
}

}  // namespace haarness
