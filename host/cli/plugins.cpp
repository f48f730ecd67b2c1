// The commands that look at plugins: `plugins` and `check`.
#include <fmt/format.h>

#include <cstdio>

#include "check/check.hpp"
#include "commands.hpp"
#include "console.hpp"

namespace haarness::cli {
namespace {

constexpr const char* reference_name = "reference";

std::string describe(const Device& device) {
  std::string text = device.description;
  for (const auto& [name, value] : device.selector) text += fmt::format(" [{}={}]", name, value);
  return text;
}

std::string describe(const haarness_option& option) {
  Names choices;
  for (const char* const* choice = option.choices; choice && *choice; ++choice) {
    choices.emplace_back(*choice);
  }
  std::string values = fmt::format("{}", fmt::join(choices, ", "));
  if (option.minimum != option.maximum)
    values = fmt::format("{} to {}", option.minimum, option.maximum);
  return fmt::format("{}{}: {}", option.name, values.empty() ? "" : " (" + values + ")",
                     option.help);
}

// The error's message, without the plugin's name at its start.
std::string reason_of(const Error& error, const std::string& name) {
  const std::string message = printable(error.what());
  return message.starts_with(name + ": ") ? message.substr(name.size() + 2) : message;
}

// Whether the device gave reference's results.
bool check_device(const BackendPlugin& plugin, const Device& device, const Backend& reference) {
  fmt::print("{}: {}\n", plugin.name(), describe(device));
  std::fflush(stdout);
  bool equal = true;
  try {
    for (const CheckResult& result : check_backend(Backend(plugin, device.selector), reference)) {
      std::string outcome =
          result.declined == 0 ? "same" : fmt::format("same; declined {}", result.declined);
      if (result.declined == result.cases) outcome = "declined";
      if (!result.first_difference.empty()) outcome = "DIFFERENT: " + result.first_difference;
      equal = equal && result.first_difference.empty();
      fmt::print("  {:<12} {:>4} cases  {}\n", result.op, result.cases, outcome);
    }
  } catch (const Error& error) {
    fmt::print("  FAILED: {}\n", reason_of(error, plugin.name()));
    return false;
  }
  return equal;
}

}  // namespace

int list_plugins(const Registry& registry) {
  for (const std::string& name : registry.names()) {
    fmt::print("{}\n", printable(name));
    try {
      const haarness_plugin& plugin = registry.load(name);
      fmt::print("  {:<12} {}\n", plugin.backend ? "backend" : "source", plugin.summary);
      if (plugin.backend == nullptr) continue;
      const BackendPlugin backend(registry, name);
      for (const haarness_option& option : backend.options()) {
        fmt::print("  {:<12} {}\n", "option", describe(option));
      }
      for (const Device& device : backend.devices()) {
        fmt::print("  {:<12} {}\n", "device", describe(device));
      }
    } catch (const Error& error) {
      fmt::print("  {:<12} {}\n", "unavailable", reason_of(error, name));
    }
  }
  return done;
}

int check(const Registry& registry, const std::string& only_backend) {
  const Backend reference(BackendPlugin(registry, reference_name), {});
  Names names = backend_names(registry);
  if (only_backend.empty()) {
    std::erase(names, reference_name);
  } else {
    find_name(ConfigNode::argument(only_backend, "--backend"), names, "unknown backend");
    names = {only_backend};
  }
  int checked = 0;
  int wrong = 0;
  for (const std::string& name : names) {
    try {
      if (registry.load(name).backend == nullptr) continue;
      const BackendPlugin plugin(registry, name);
      for (const Device& device : plugin.devices()) {
        ++checked;
        if (!check_device(plugin, device, reference)) ++wrong;
      }
    } catch (const Error& error) {
      if (!only_backend.empty()) throw;
      fmt::print("{}: skipped: {}\n", printable(name), reason_of(error, name));
    }
  }
  fmt::print("{} checked; {} failed or differed from reference\n", counted(checked, "device"),
             wrong);
  return wrong == 0 ? done : failed;
}

}  // namespace haarness::cli
