#include "config/config.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "config/stage_list.hpp"
#include "core/nearest_name.hpp"
#include "plugin/registry.hpp"

namespace haarness {
namespace {

namespace fs = std::filesystem;

fs::path bundle_folder() { return install_prefix() / "share" / "haarness" / "configs"; }

ConfigNode expect_text(ConfigNode node, const std::string& what, const std::string& expected) {
  if (node.text.empty()) {
    refuse(node.place, fmt::format("{} is {}; it must be {}", what, node.describe(), expected));
  }
  return node;
}

// The arguments, if there are any, or else what the file lists.
std::vector<ConfigNode> read_paths(const ConfigNode& listed, const std::string& what,
                                   const std::vector<std::string>& arguments) {
  std::vector<ConfigNode> paths = listed.as_list();
  for (const ConfigNode& path : paths) expect_text(path, what, "a path");
  if (!arguments.empty()) paths.clear();
  for (const std::string& argument : arguments) {
    paths.push_back(expect_text(ConfigNode::argument(argument, "command line"), what, "a path"));
  }
  return paths;
}

NamedBackend read_backend(const ConfigNode& entry) {
  if (entry.kind != ConfigNode::Kind::map)
    return {expect_text(entry, "backend", "a name or a map")};
  NamedBackend backend;
  for (size_t i = 0; i < entry.keys.size(); ++i) {
    const ConfigNode value = expect_text(entry.items[i], entry.keys[i].text, "a single value");
    if (entry.keys[i].text == "name") {
      backend.name = value;
    } else {
      backend.settings.push_back({entry.keys[i], value});
    }
  }
  if (backend.name.text.empty()) refuse(entry.place, "a backend needs the key 'name'");
  return backend;
}

BackendChoice read_choice(const ConfigNode& listed, const Overrides& overrides) {
  BackendChoice choice;
  for (const ConfigNode& entry : listed.as_list()) choice.named.push_back(read_backend(entry));
  if (!overrides.backend.empty()) choice.named.clear();
  std::istringstream names(overrides.backend);
  for (std::string name; std::getline(names, name, ',');) {
    choice.named.push_back(read_backend(ConfigNode::argument(name, "--backend")));
  }
  for (const NamedBackend& backend : choice.named) {
    if (backend.name.text != "auto") continue;
    if (choice.named.size() > 1) refuse(backend.name.place, "'auto' cannot be part of a list");
    return {.shared = backend.settings, .threads = overrides.threads};
  }
  choice.threads = overrides.threads;
  return choice;
}

Assignment read_assignment(const std::string& text) {
  const size_t equals = text.find('=');
  const size_t dot = text.rfind('.', equals);
  if (equals == std::string::npos || dot == std::string::npos) {
    refuse("--set " + text, "write STAGE.OPTION=VALUE, as in faces.min_size=40");
  }
  const std::string place = "--set " + text.substr(0, equals);
  return {ConfigNode::argument(text.substr(0, dot), place),
          ConfigNode::argument(text.substr(dot + 1, equals - dot - 1), place),
          ConfigNode::argument(text.substr(equals + 1), place)};
}

}  // namespace

Config read_config(const ConfigNode& root, const Overrides& overrides) {
  const Names keys = {"source", "backend", "stages", "outputs"};
  std::map<std::string, ConfigNode> sections;
  for (size_t i = 0; i < root.keys.size(); ++i) {
    sections[keys[find_name(root.keys[i], keys, "unknown key")]] = root.items[i];
  }
  if (!sections.contains("stages")) {
    refuse(root.place, "this is not a pipeline: it has no 'stages:'");
  }

  Config config;
  config.sources = read_paths(sections["source"], "a source", overrides.sources);
  config.outputs = read_paths(sections["outputs"], "an output", overrides.outputs);
  config.backend = read_choice(sections["backend"], overrides);
  std::vector<Assignment> assignments;
  for (const std::string& setting : overrides.settings) {
    Assignment assignment = read_assignment(setting);
    if (assignment.owner.text == "backend") {
      config.backend.shared.push_back({assignment.option, assignment.value});
    } else {
      assignments.push_back(std::move(assignment));
    }
  }
  config.pipeline = read_stages(sections["stages"], assignments);
  return config;
}

Names bundled_pipelines() {
  Names names;
  std::error_code absent;
  for (const fs::path& file : fs::directory_iterator(bundle_folder(), absent)) {
    if (file.extension() == ".yaml") names.push_back(file.stem());
  }
  std::ranges::sort(names);
  return names;
}

fs::path find_config(const std::string& name) {
  std::error_code absent;
  if (fs::exists(name, absent) && !fs::is_directory(name, absent)) return name;
  const Names bundled = bundled_pipelines();
  if (std::ranges::count(bundled, name) == 0) {
    refuse(name, "there is no such file or bundled pipeline" + suggest_name(name, bundled));
  }
  return bundle_folder() / (name + ".yaml");
}

}  // namespace haarness
