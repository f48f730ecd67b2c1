#include <opencv2/core/utility.hpp>

#include <span>
#include <stdexcept>

#include "bench/bench.hpp"
#include "cascade/cascade_file.hpp"
#include "oracle/opencv.hpp"
#include "support/backends.hpp"
#include "support/media.hpp"
#include "support/one_plan.hpp"

namespace haarness::bench {
namespace {

namespace fs = std::filesystem;

// Each frame goes to OpenCV and then to each backend, so that all meet the same machine. The time
// runs from a gray frame to grouped boxes, which must equal OpenCV's.
void compare(const std::string& name, const fs::path& file, std::span<const Array> frames,
             std::span<const Backend> backends, int threads) {
  cv::setNumThreads(threads);
  cv::CascadeClassifier classifier(file);
  const auto cascade = load_cascade(file);
  std::vector<test::Detector> detectors;
  for (const Backend& backend : backends) {
    detectors.emplace_back(backend, cascade, frames[0].shape(), SearchOptions{})(frames.back());
  }
  Samples theirs;
  std::vector<Samples> ours(backends.size());
  for (const Array& frame : frames) {
    std::vector<Detection> expected;
    theirs.time([&] { expected = test::opencv_boxes(classifier, frame, {}); });
    for (size_t i = 0; i < backends.size(); ++i) {
      std::vector<Detection> boxes;
      ours[i].time([&] { boxes = detectors[i](frame); });
      if (test::without_scores(boxes) != expected) {
        throw std::runtime_error(name + ": the boxes differ on " + backends[i].description());
      }
    }
  }
  for (size_t i = 0; i < backends.size(); ++i) {
    fmt::print("| {} | {}: {} | {} | {} | {:.1f}x |\n", name, backends[i].name(),
               backends[i].description(), theirs.text(), ours[i].text(),
               theirs.median() / ours[i].median());
  }
}

void print_heading() {
  fmt::print("| work | backend | OpenCV {} | Haarness | ratio |\n|---|---|---|---|---|\n",
             CV_VERSION);
}

}  // namespace

void headline(const std::string& filter) {
  const std::vector<Array> frames = test::headline_frames();
  print_heading();
  for (const int threads : {1, 2}) {
    std::vector<Backend> backends = openmp_backends(threads);
    if (threads == 1) backends.push_back(test::open_backend("sse2"));
    for (const char* cascade : headline_cascades) {
      if (fmt::format("{} x{}", cascade, threads).find(filter) == std::string::npos) continue;
      compare(cascade, find_cascade(cascade, {}), frames, backends, threads);
    }
  }
}

void every_cascade(const std::string& filter) {
  const std::pair<const char*, std::vector<Array>> inputs[] = {
      {"signer 640x480", test::gray_frames("videos/signer_book.mkv", 5, 20)},
      {"group 1024x675", std::vector(3, test::gray_frames("images/group_25.jpg")[0])},
      {"dark 1920x1280", std::vector(1, test::gray_frames("images/group3_dark_1920.jpg")[0])}};
  const std::vector<Backend> backends = openmp_backends(1);
  print_heading();
  for (const fs::path& file : test::all_cascades()) {
    for (const auto& [input, frames] : inputs) {
      const std::string name = fmt::format("{}, {}", file.stem().string(), input);
      if (name.find(filter) != std::string::npos) compare(name, file, frames, {&backends[0], 1}, 1);
    }
  }
}

}  // namespace haarness::bench
