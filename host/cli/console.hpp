// What the program tells its user on standard error. Any thread may call these.
#pragma once

#include <chrono>
#include <string>

#include "runtime/record.hpp"

namespace haarness::cli {

// With control characters, which a file's name may hold, made harmless to a terminal.
std::string printable(std::string text);
// "1 frame", "2 frames"
std::string counted(int64_t count, const std::string& noun);

// One line, which replaces the progress bar if there is one.
void say(const std::string& line);

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

// A bar with the rate and the time left, drawn only on a terminal. For one thread at a time.
class Progress {
 public:
  // It stays off where records go to the same terminal.
  Progress(size_t input_count, bool records_on_standard_output);
  ~Progress();

  void advance(const Record& record);

 private:
  size_t input_count_;
  bool shown_;
  int64_t frames_ = 0;
  Stopwatch stopwatch_;
  double next_draw_seconds_ = 0;
};

}  // namespace haarness::cli
