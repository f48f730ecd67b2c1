#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <cstdio>
#include <cstdlib>

#include "commands.hpp"
#include "console.hpp"
#include "core/nearest_name.hpp"

namespace haarness::cli {
namespace {

std::string describe(const Option& option) {
  std::string text = fmt::format("    {:<14} {}", option.name, option.help);
  if (option.type != Option::Type::text)
    text += fmt::format("\n{:19}Takes {}.", "", option.expects());
  if (!option.fallback.empty()) text += fmt::format(" The default is {}.", option.fallback);
  return text + (option.required ? " Required.\n" : "\n");
}

std::string stage_help() {
  std::string text =
      fmt::format("Bundled pipelines: {}\n\nStages:\n", fmt::join(bundled_pipelines(), ", "));
  for (const StageType& type : stage_types()) {
    text += fmt::format("  {:<16} {}\n", type.name, type.summary);
    for (const Option& option : own_options(type)) text += describe(option);
  }
  text += "  any stage\n";
  for (const Option& option : common_options()) text += describe(option);
  text += fmt::format("{:19}The path may hold $frame, $table and $source.\n\nThe source:\n", "");
  for (const Option& option : source_options()) text += describe(option);
  return text;
}

void add_pipeline_options(CLI::App& command, std::string& config, Overrides& overrides) {
  command.add_option("CONFIG", config, "A YAML file, or the name of a bundled pipeline")
      ->required();
  command.add_option("INPUT", overrides.sources,
                     "Videos, images, .npy arrays or folders; - for Y4M on standard input");
  command.add_option("--backend", overrides.backend, "auto, a name, or names with commas between");
  command.add_option("--threads", overrides.threads, "Threads for computing, and for decoding")
      ->check(CLI::Range(1, 1024));
  command
      .add_option("--set", overrides.settings, "OWNER.OPTION=VALUE, for a stage, source or backend")
      ->allow_extra_args(false);
}

// CLI11 would only say that the word was not expected.
void refuse_unknown(const CLI::App& app) {
  const std::vector<std::string> unknown = app.remaining(true);
  if (unknown.empty()) return;
  const bool has_command = !app.get_subcommands().empty();
  const CLI::App& command = has_command ? *app.get_subcommands()[0] : app;
  Names known;
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
  }
  for (const CLI::App* other : command.get_subcommands({})) known.push_back(other->get_name());
  const std::string word = unknown[0].substr(0, unknown[0].find('='));
  throw Error(Fault::usage,
              fmt::format("unexpected argument '{}'{}", word, suggest_name(word, known)));
}

// By default, an idle OpenMP thread spins for milliseconds. Here it shares its core with the
// decoder, which a light pipeline is waiting for. libgomp reads this when a plugin loads it.
void shorten_openmp_spinning() {
  if (std::getenv("OMP_WAIT_POLICY") == nullptr) ::setenv("GOMP_SPINCOUNT", "3000", /*replace=*/0);
}

int dispatch(int argc, char** argv) {
  CLI::App app(
      "Runs a YAML pipeline of image stages over video, on any backend, with the same results.",
      "haarness");
  app.set_version_flag("--version", "haarness " HAARNESS_VERSION);
  app.require_subcommand(1);
  std::string config;
  Overrides overrides;
  std::vector<std::string> plugin_folders;
  double seconds = 1;

  CLI::App& run_command =
      *app.add_subcommand("run", "Run a pipeline, with one JSON record a frame");
  add_pipeline_options(run_command, config, overrides);
  run_command
      .add_option("-o,--output", overrides.outputs, "A .jsonl file; standard output if none")
      ->allow_extra_args(false);
  run_command.footer(stage_help);
  CLI::App& bench_command = *app.add_subcommand("bench", "Time a pipeline on each backend");
  add_pipeline_options(bench_command, config, overrides);
  bench_command.add_option("--seconds", seconds, "The time for each measurement; 1 by default")
      ->check(CLI::Range(0.001, 3600.0));
  CLI::App& check_command = *app.add_subcommand("check", "Compare each backend with reference");
  check_command.add_option("--backend", overrides.backend, "Check only this one");
  app.add_subcommand("plugins", "List backends and devices, and why any is unavailable");
  for (CLI::App* command : app.get_subcommands({})) {
    command->add_option("--plugin-path", plugin_folders, "A folder to search first for plugins")
        ->check(CLI::ExistingDirectory)
        ->allow_extra_args(false);
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    refuse_unknown(app);
    if (argc == 1) std::fputs(app.help().c_str(), stderr);
    throw Error(Fault::usage, fmt::format("{}; see --help", error.what()));
  }

  shorten_openmp_spinning();
  const Registry registry = Registry::standard({plugin_folders.begin(), plugin_folders.end()});
  if (run_command) return run(registry, config, overrides);
  if (bench_command) return bench(registry, config, overrides, seconds);
  if (check_command) return check(registry, overrides.backend);
  return list_plugins(registry);
}

}  // namespace
}  // namespace haarness::cli

int main(int argc, char** argv) {
  namespace cli = haarness::cli;
  try {
    const int status = cli::dispatch(argc, argv);
    if (std::fflush(stdout) != 0)
      throw std::system_error(errno, std::generic_category(), "standard output");
    return status;
  } catch (const haarness::Error& error) {
    cli::say(error.what());
    return error.fault() == haarness::Fault::usage ? cli::bad_usage : cli::failed;
  } catch (const std::bad_alloc&) {
    cli::say("out of memory");
  } catch (const std::exception& error) {
    cli::say(error.what());
  }
  return cli::failed;
}
