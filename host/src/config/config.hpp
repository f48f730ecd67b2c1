#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "config/node.hpp"
#include "runtime/pipeline.hpp"
#include "runtime/placement.hpp"

namespace haarness {

// What a command line changes in a configuration. An empty member changes nothing.
struct Overrides {
  std::vector<std::string> sources;
  std::vector<std::string> outputs;
  std::string backend;  // one name, or several with commas between
  int threads = 0;
  std::vector<std::string> settings;  // each OWNER.OPTION=VALUE, of a stage, source or backend
};

// A configuration whose stages are checked and whose cascades are loaded. Its sources, outputs and
// backends are checked by those who open them.
struct Config {
  Pipeline pipeline;
  BackendChoice backend;
  std::vector<ConfigNode> sources;
  std::vector<ConfigNode> outputs;
};

// Throws a usage error for the first fault.
Config read_config(const ConfigNode& root, const Overrides& overrides = {},
                   const Registry& registry = Registry::standard());

// What may stand beside `path` under `source`.
const std::vector<Option>& source_options();
// From one name, or several with commas between.
BackendChoice read_backend_names(const std::string& names, const std::string& place);

// The file that `name` means: a path, or else a bundled pipeline's name.
std::filesystem::path find_config(const std::string& name);
Names bundled_pipelines();

}  // namespace haarness
