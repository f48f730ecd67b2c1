// How well `openmp` uses all the cores on the headline work. It needs no OpenCV.
#include <cstdio>
#include <stdexcept>
#include <thread>

#include "bench/bench.hpp"
#include "cascade/cascade_file.hpp"
#include "support/media.hpp"
#include "support/one_plan.hpp"

namespace haarness::bench {
namespace {

// Separate one-thread runs, all at once, show what the cores can give when nothing is shared.
void scaling() {
  const std::vector<Array> frames = test::headline_frames();
  const int cores = static_cast<int>(std::thread::hardware_concurrency());
  fmt::print(
      "| work | 1 thread | {0} threads | speed-up | speed-up of {0} separate runs | share |\n"
      "|---|---|---|---|---|---|\n",
      cores);
  for (const char* name : headline_cascades) {
    const auto cascade = load_cascade(find_cascade(name, {}));
    const std::vector<Detection> expected =
        test::Detector(openmp_backends(1)[0], cascade, frames[0].shape(), {})(frames[0]);
    const auto run = [&](int threads, Samples& samples) {
      test::Detector detector(openmp_backends(threads)[0], cascade, frames[0].shape(), {});
      if (detector(frames[0]) != expected) throw std::runtime_error("the boxes differ");
      for (const Array& frame : frames) samples.time([&] { detector(frame); });
    };
    Samples alone;
    Samples shared;
    std::vector<Samples> separate(cores);
    for (int round = 0; round < 5; ++round) {
      run(1, alone);
      run(cores, shared);
      std::vector<std::jthread> runs;
      runs.reserve(cores);
      for (Samples& samples : separate) runs.emplace_back([&] { run(1, samples); });
    }
    double best = 0;
    for (const Samples& samples : separate) best += alone.median() / samples.median();
    const double speed_up = alone.median() / shared.median();
    fmt::print("| {} | {} | {} | {:.2f}x | {:.2f}x | {:.0f}% |\n", name, alone.text(),
               shared.text(), speed_up, best, 100 * speed_up / best);
  }
}

}  // namespace
}  // namespace haarness::bench

int main() try {
  haarness::bench::scaling();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "scaling_bench: %s\n", error.what());
  return 1;
}
