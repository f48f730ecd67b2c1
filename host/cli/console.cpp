#include "console.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <mutex>
#include <utility>

namespace haarness::cli {
namespace {

// Writes over the bar, if one is showing. Text that does not end its line is the new bar.
void show(const std::string& text) {
  static std::mutex mutex;
  static bool bar_showing = false;
  const std::scoped_lock lock(mutex);
  const bool erase = std::exchange(bar_showing, !text.empty() && !text.ends_with('\n'));
  std::fputs(((erase ? "\r\033[K" : "") + text).c_str(), stderr);
}

size_t terminal_columns() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, '?');
  return text;
}

std::string counted(int64_t count, const std::string& noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void say(const std::string& line) { show("haarness: " + printable(line) + "\n"); }

Progress::Progress(size_t input_count, bool records_on_standard_output)
    : input_count_(input_count),
      shown_(::isatty(STDERR_FILENO) != 0 &&
             (!records_on_standard_output || ::isatty(STDOUT_FILENO) == 0)) {}

Progress::~Progress() { show(""); }

void Progress::advance(const Record& record) {
  ++frames_;
  const double seconds = stopwatch_.seconds();
  if (!shown_ || seconds < next_draw_seconds_) return;
  next_draw_seconds_ = seconds + 0.1;

  std::string line =
      fmt::format("{}  {:.1f} frames/s", counted(frames_, "frame"), frames_ / seconds);
  if (record.frame_count > 0) {
    // Inputs that are not yet open are taken to be as long as the others.
    const double of_input = std::min(1.0, (record.index + 1.0) / record.frame_count);
    const double share = (record.input + of_input) / input_count_;
    const int64_t left = std::llround(seconds * (1 - share) / share);
    constexpr int width = 20;
    line = fmt::format("[{:<{}}] {:3.0f}%  {}  {}:{:02} left",
                       std::string(static_cast<size_t>(share * width), '#'), width, 100 * share,
                       line, left / 60, left % 60);
  }
  if (input_count_ > 1) line += fmt::format("  input {} of {}", record.input + 1, input_count_);
  // A line that wrapped could not be erased.
  show(line.substr(0, terminal_columns() - 1));
}

}  // namespace haarness::cli
