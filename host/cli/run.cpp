#include <fmt/format.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <ctime>

#include "commands.hpp"
#include "config/yaml.hpp"
#include "console.hpp"
#include "io/inputs.hpp"
#include "io/outputs.hpp"
#include "runtime/runner.hpp"

namespace haarness::cli {
namespace {

std::atomic<int> stop_signal = 0;
std::atomic<std::time_t> stop_time = 0;

// A second signal is the way out when an output's reader has stalled. One that comes at once is not
// meant so: `timeout` signals both the process and its group.
void on_signal(int number) {
  const std::time_t now = std::time(nullptr);
  std::time_t first = 0;
  if (!stop_time.compare_exchange_strong(first, now) && now - first >= 2) std::_Exit(128 + number);
  stop_signal = number;
}

void catch_signals() {
  std::signal(SIGINT, on_signal);
  std::signal(SIGTERM, on_signal);
  // These two become errors from write().
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

void summarize(const RunSummary& summary, size_t input_count, double seconds) {
  std::string line =
      fmt::format("{}{} from {} in {:.2f} s, {:.1f} frames/s",
                  stop_signal != 0 ? "stopped after " : "", counted(summary.frames, "frame"),
                  counted(input_count, "input"), seconds, summary.frames / seconds);
  if (summary.bad_inputs > 0) {
    line += fmt::format("; {} damaged or unreadable", counted(summary.bad_inputs, "input"));
  }
  say(line);
}

}  // namespace

int run(const Registry& registry, const std::string& config_name, const Overrides& overrides) {
  const Stopwatch stopwatch;
  const std::filesystem::path config_file = find_config(config_name);
  Config config = read_config(load_yaml(config_file), overrides, registry);
  config.pipeline.files.push_back(config_file);
  const std::vector<InputPath> paths = list_inputs(config.sources);
  Outputs outputs(config.outputs, config.pipeline, paths);
  Placer placer(registry, config.backend, say);

  catch_signals();
  RunSummary summary;
  try {
    Progress progress(paths.size(), outputs.uses_standard_output());
    summary =
        run_pipeline(config.pipeline, placer,
                     file_inputs(paths, registry, overrides.threads, config.pipeline.source, say),
                     {.deliver =
                          [&](const Record& record) {
                            outputs.write(record);
                            progress.advance(record);
                          },
                      .notify = say,
                      .should_stop = [] { return stop_signal != 0; }});
  } catch (const PipeClosed&) {
    outputs.close();
    return done;
  }
  outputs.close();

  // A lone input that gave nothing has had its one message.
  if (summary.frames > 0 || paths.size() > 1 || stop_signal != 0) {
    summarize(summary, paths.size(), stopwatch.seconds());
  }
  if (stop_signal != 0) return 128 + stop_signal;
  if (summary.frames == 0) return failed;
  return summary.bad_inputs > 0 ? bad_input : done;
}

}  // namespace haarness::cli
