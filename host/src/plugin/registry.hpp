#pragma once

#include <haarness/plugin.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace haarness {

// The plugin files that this program can see. A file is opened only when it is asked for, and then
// stays loaded until the process ends. Threads can share a registry.
class Registry {
 public:
  // Where a name is in several folders, the first wins.
  explicit Registry(const std::vector<std::filesystem::path>& folders);

  // Searches `extra`, then HAARNESS_PLUGIN_PATH, then lib/haarness under install_prefix().
  static Registry standard(const std::vector<std::filesystem::path>& extra = {});

  // In byte order.
  std::vector<std::string> names() const;
  bool has(const std::string& name) const { return files_.contains(name); }
  // Whether the name is known only from haarness-NAME.absent, which says why it was not built.
  bool is_left_out(const std::string& name) const { return file(name).extension() != ".so"; }
  // Throws a usage error, with the nearest name, if there is no such file.
  const std::filesystem::path& file(const std::string& name) const;

  // Throws as `file` does, or "unavailable" with the reason if the plugin is left out, is broken
  // or was built for another ABI version.
  const haarness_plugin& load(const std::string& name) const;

 private:
  std::map<std::string, std::filesystem::path> files_;
};

// The folder above that of the program or library that this code is in. It holds bin/,
// lib/haarness/ and share/haarness/.
std::filesystem::path install_prefix();

}  // namespace haarness
