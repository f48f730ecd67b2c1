#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <string>
#include <vector>

namespace haarness::test {

// The wall-clock times of repeated runs, each divided by the items that a run handles.
class Samples {
 public:
  template <class Run>
  Samples(int count, int items, const Run& run) {
    using Clock = std::chrono::steady_clock;
    for (int i = -warm_ups; i < count; ++i) {
      const Clock::time_point start = Clock::now();
      run();
      const std::chrono::duration<double, std::micro> time = Clock::now() - start;
      if (i >= 0) microseconds_.push_back(time.count() / items);
    }
    std::ranges::sort(microseconds_);
  }

  double median() const { return percentile(50); }
  // The median, and the range from the 10th to the 90th percentile.
  std::string text() const {
    return fmt::format("{:.1f} ({:.1f}-{:.1f})", median(), percentile(10), percentile(90));
  }

 private:
  static constexpr int warm_ups = 3;
  double percentile(int percent) const {
    return microseconds_[(microseconds_.size() - 1) * percent / 100];
  }

  std::vector<double> microseconds_;
};

}  // namespace haarness::test
