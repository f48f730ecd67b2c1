// gpu_detect_bench [--video FILE] [CASCADE...]
//
// Times `detect` on each GPU backend, from frames in pinned memory to grouped boxes, and checks
// every box against the reference backend. Without arguments it runs the headline work.
#include <fmt/format.h>

#include <future>

#include "cascade/cascade_file.hpp"
#include "core/error.hpp"
#include "gpu/samples.hpp"
#include "support/backends.hpp"
#include "support/media.hpp"
#include "support/one_plan.hpp"

namespace haarness::test {
namespace {

using Boxes = std::vector<Detection>;
using CascadePointer = std::shared_ptr<const Cascade>;

std::vector<Boxes> reference_boxes(const CascadePointer& cascade, std::span<const Array> frames) {
  std::vector<std::future<Boxes>> jobs;
  for (const Array& frame : frames) {
    jobs.push_back(std::async(std::launch::async, [&] {
      return Detector(open_backend("reference"), cascade, frame.shape(), {})(frame);
    }));
  }
  std::vector<Boxes> boxes;
  boxes.reserve(jobs.size());
  for (auto& job : jobs) boxes.push_back(job.get());
  return boxes;
}

// One thread that submits frames and groups their hits.
class Stream {
 public:
  Stream(const Backend& backend, const CascadePointer& cascade, std::span<const Array> frames,
         std::span<const Boxes> expected)
      : search_(std::make_shared<const Search>(
            cascade, Size{frames[0].shape().width, frames[0].shape().height}, SearchOptions{})),
        plan_(backend, graph_for(frames[0].shape()), backend.slots()),
        expected_(expected) {
    for (const Array& frame : frames) {
      pinned_.push_back(backend.allocate(frame.shape(), HAARNESS_PINNED));
      backend.copy(frame.shape(), frame.buffer(), pinned_.back().buffer());
    }
  }

  void run(int frames, int in_flight) {
    for (int next = 0; next < frames + in_flight; ++next) {
      const int slot = next % in_flight;
      if (next >= in_flight) {
        plan_.wait(slot);
        const Boxes boxes = search_->detections(plan_.list<haarness_hit>(slot, 1));
        if (boxes != expected_[(next - in_flight) % expected_.size()]) {
          throw Error(Fault::failed, "the boxes differ from the reference backend's");
        }
      }
      if (next < frames) {
        plan_.submit(slot, std::array{pinned_[next % pinned_.size()].buffer(), Buffer{}});
      }
    }
  }

  // Of the last frame in the first slot.
  std::span<const haarness_hit> hits() const { return plan_.list<haarness_hit>(0, 1); }
  const Search& search() const { return *search_; }

 private:
  Graph graph_for(const Shape& image) const {
    Graph graph;
    graph.export_value(add_detect(graph, graph.add_input(image), search_));
    return graph;
  }

  std::shared_ptr<const Search> search_;
  std::vector<Array> pinned_;
  Plan plan_;
  std::span<const Boxes> expected_;
};

std::vector<Backend> gpu_backends() {
  std::vector<Backend> backends;
  for (const char* name : {"cuda", "opencl"}) {
    try {
      backends.emplace_back(BackendPlugin(registry(), name), Settings{}, true);
      fmt::print("{}: {}\n", name, backends.back().description());
    } catch (const Error& error) {
      fmt::print("skipped: {}\n", error.what());
    }
  }
  if (backends.empty()) throw Error(Fault::unavailable, "there is no GPU to time");
  return backends;
}

void run(std::vector<std::string> arguments) {
  std::vector<Array> frames;
  if (arguments.size() >= 2 && arguments[0] == "--video") {
    frames = gray_frames(arguments[1], 16, 6);
    arguments.erase(arguments.begin(), arguments.begin() + 2);
  } else {
    frames = headline_frames();
  }
  if (arguments.empty()) {
    arguments = {"haarcascade_frontalface_alt", "haarcascade_frontalface_default",
                 "lbpcascade_frontalface"};
  }
  const std::vector<Backend> backends = gpu_backends();
  constexpr const char* row = "{:<38} {:<7} {:>22} {:>22} {:>9} {:>6}\n";
  fmt::print("{}x{}; microseconds a frame: median (10th-90th percentile)\n",
             frames[0].shape().width, frames[0].shape().height);
  fmt::print(row, "cascade", "backend", "sustained", "alone", "grouping", "hits");
  const int count = static_cast<int>(frames.size());
  for (const std::string& name : arguments) {
    const CascadePointer cascade = load_cascade(find_cascade(name, media_dir() / "cascades"));
    const std::vector<Boxes> expected = reference_boxes(cascade, frames);
    for (const Backend& backend : backends) {
      Stream stream(backend, cascade, frames, expected);
      const Samples sustained(11, 8 * count, [&] { stream.run(8 * count, backend.slots()); });
      const Samples alone(11, count, [&] { stream.run(count, 1); });
      const Samples grouping(11, 1, [&] { stream.search().detections(stream.hits()); });
      fmt::print(row, name, backend.name(), sustained.text(), alone.text(),
                 fmt::format("{:.1f}", grouping.median()), stream.hits().size());
    }
  }
}

}  // namespace
}  // namespace haarness::test

int main(int argc, char** argv) try {
  haarness::test::run({argv + 1, argv + argc});
} catch (const std::exception& error) {
  fmt::print(stderr, "gpu_detect_bench: {}\n", error.what());
  return 1;
}
