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

BackendChoice read_choice(const std::vector<ConfigNode>& entries) {
  BackendChoice choice;
  for (const ConfigNode& entry : entries) choice.named.push_back(read_backend(entry));
  for (const NamedBackend& backend : choice.named) {
    if (backend.name.text != "auto") continue;
    if (choice.named.size() > 1) refuse(backend.name.place, "'auto' cannot be part of a list");
    return {.shared = backend.settings};
  }
  return choice;
}

// `source` is its paths alone, or a map of `path` and options. Leaves the paths in it, and returns
// the options.
ConfigNode split_source(ConfigNode& source) {
  if (source.kind != ConfigNode::Kind::map) return {};
  const ConfigNode map = std::exchange(source, {});
  ConfigNode options{.kind = map.kind, .place = map.place};
  Names keys = names_of(source_options());
  keys.emplace_back("path");
  for (size_t i = 0; i < map.keys.size(); ++i) {
    if (keys[find_name(map.keys[i], keys, "source has no option")] == "path") {
      source = map.items[i];
    } else {
      options.keys.push_back(map.keys[i]);
      options.items.push_back(map.items[i]);
    }
  }
  return options;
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

const std::vector<Option>& source_options() {
  static const std::vector<Option> options = {
      {.name = "depth",
       .type = Option::Type::choice,
       .help = "With full, samples of over 8 bits keep their own scale, as u16.",
       .fallback = "8",
       .choices = {"8", "full"}},
      {.name = "range",
       .type = Option::Type::choice,
       .help = "With raw, limited-range luma is not expanded.",
       .fallback = "full",
       .choices = {"full", "raw"}}};
  return options;
}

BackendChoice read_backend_names(const std::string& names, const std::string& place) {
  std::vector<ConfigNode> entries;
  std::istringstream list(names);
  for (std::string name; std::getline(list, name, ',');) {
    entries.push_back(ConfigNode::argument(name, place));
  }
  return read_choice(entries);
}

Config read_config(const ConfigNode& root, const Overrides& overrides, const Registry& registry) {
  const Names keys = {"source", "backend", "stages", "outputs"};
  std::map<std::string, ConfigNode> sections;
  for (size_t i = 0; i < root.keys.size(); ++i) {
    sections[keys[find_name(root.keys[i], keys, "unknown key")]] = root.items[i];
  }
  if (!sections.contains("stages")) {
    refuse(root.place, "this is not a pipeline: it has no 'stages:'");
  }

  Config config;
  ConfigNode source = split_source(sections["source"]);
  config.sources = read_paths(sections["source"], "a source", overrides.sources);
  config.outputs = read_paths(sections["outputs"], "an output", overrides.outputs);
  config.backend = read_choice(sections["backend"].as_list());
  if (!overrides.backend.empty())
    config.backend = read_backend_names(overrides.backend, "--backend");
  config.backend.threads = overrides.threads;
  std::vector<Assignment> assignments;
  for (const std::string& setting : overrides.settings) {
    Assignment assignment = read_assignment(setting);
    if (assignment.owner.text == "backend") {
      config.backend.shared.push_back({assignment.option, assignment.value});
    } else if (assignment.owner.text == "source") {
      assign(source, "source", source_options(), assignment);
    } else {
      assignments.push_back(std::move(assignment));
    }
  }
  const Options options("source", source_options(), source);
  const SourceOptions wanted{.full_depth = options.node("depth").text == "full",
                             .raw_range = options.node("range").text == "raw"};
  config.pipeline = read_stages(sections["stages"], assignments, wanted, registry);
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
