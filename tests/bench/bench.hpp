// The CPU backends beside OpenCV, in one run, on the same frames and threads.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <string>
#include <vector>

#include "support/backends.hpp"

namespace haarness::bench {

inline constexpr const char* headline_cascades[] = {
    "haarcascade_frontalface_alt", "haarcascade_frontalface_default", "lbpcascade_frontalface"};

// The tables of cpu_bench. Some keep only the rows whose name contains `filter`.
void headline(const std::string& filter);
void every_cascade(const std::string& filter);
void primitives(const std::string& filter);
void large(const std::string& filter);
void fusion(const std::string& filter);

// `openmp` with each instruction set that this machine has, best first.
inline std::vector<Backend> openmp_backends(int threads) {
  const BackendPlugin plugin(test::registry(), "openmp");
  std::vector<Backend> backends;
  for (Device device : plugin.devices()) {
    device.selector["threads"] = std::to_string(threads);
    backends.emplace_back(plugin, device.selector);
  }
  return backends;
}

class Samples {
 public:
  template <class Work>
  void time(const Work& work, int repeats = 1) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < repeats; ++i) work();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    const double seconds = taken.count() / repeats;
    seconds_.insert(std::ranges::upper_bound(seconds_, seconds), seconds);
  }

  double median() const { return seconds_[seconds_.size() / 2]; }

  // The median, and half the range between the quartiles as a share of it.
  std::string text() const {
    const double spread = (seconds_[seconds_.size() * 3 / 4] - seconds_[seconds_.size() / 4]) / 2;
    const bool small = median() < 2e-3;
    return fmt::format("{:.{}f} {} ±{:.0f}%", median() * (small ? 1e6 : 1e3),
                       median() < 1e-5 ? 2 : 1, small ? "us" : "ms", 100 * spread / median());
  }

 private:
  std::vector<double> seconds_;
};

}  // namespace haarness::bench
