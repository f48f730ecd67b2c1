#include "plugin/registry.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>
#include <boost/dll/runtime_symbol_info.hpp>
#include <boost/dll/shared_library.hpp>

#include <cstddef>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "core/error.hpp"
#include "core/nearest_name.hpp"

namespace haarness {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view file_prefix = "haarness-";

// The sizes that the tables had when this ABI version was published.
constexpr size_t least_plugin_size = offsetof(haarness_plugin, source) + sizeof(void*);
constexpr size_t least_backend_size = offsetof(haarness_backend_api, copy) + sizeof(void*);
constexpr size_t least_source_size = offsetof(haarness_source_api, read) + sizeof(void*);

bool is_complete(const haarness_backend_api& api) {
  return api.size >= least_backend_size && api.devices && api.open && api.close && api.supports &&
         api.plan && api.destroy && api.submit && api.wait && api.list;
}

bool is_complete(const haarness_source_api& api) {
  return api.size >= least_source_size && api.open && api.close && api.next && api.read;
}

const haarness_plugin& load_file(const fs::path& file) {
  namespace mode = boost::dll::load_mode;
  // Never unloaded: an OpenMP runtime's idle threads would be left without their code.
  const boost::dll::shared_library library(
      file, mode::rtld_now | mode::rtld_local | static_cast<mode::type>(RTLD_NODELETE));
  constexpr const char* entry = "haarness_plugin_entry";
  if (!library.has(entry)) throw std::runtime_error(fmt::format("it does not export {}", entry));
  const haarness_plugin* plugin = library.get<decltype(haarness_plugin_entry)>(entry)();
  if (plugin != nullptr && plugin->abi_version != HAARNESS_ABI_VERSION) {
    throw std::runtime_error(fmt::format("it was built for ABI version {}; this program needs {}",
                                         plugin->abi_version, HAARNESS_ABI_VERSION));
  }
  if (plugin == nullptr || plugin->size < least_plugin_size || plugin->summary == nullptr ||
      (plugin->backend && !is_complete(*plugin->backend)) ||
      (plugin->source && !is_complete(*plugin->source))) {
    throw std::runtime_error("its table of functions is incomplete");
  }
  return *plugin;
}

}  // namespace

Registry::Registry(const std::vector<fs::path>& folders) {
  for (const char* extension : {".so", ".absent"}) {
    for (const fs::path& folder : folders) {
      std::error_code unreadable;
      for (const fs::path& file : fs::directory_iterator(folder, unreadable)) {
        const std::string stem = file.stem();
        if (file.extension() == extension && stem.starts_with(file_prefix)) {
          files_.emplace(stem.substr(file_prefix.size()), fs::absolute(file));
        }
      }
    }
  }
}

Registry Registry::standard(const std::vector<fs::path>& extra) {
  std::vector<fs::path> folders = extra;
  if (const char* variable = std::getenv("HAARNESS_PLUGIN_PATH")) {
    std::istringstream entries(variable);
    for (std::string entry; std::getline(entries, entry, ':');) {
      // Unlike in PATH, an empty entry does not mean the working directory.
      if (!entry.empty()) folders.emplace_back(entry);
    }
  }
  folders.push_back(install_prefix() / "lib" / "haarness");
  return Registry(folders);
}

std::vector<std::string> Registry::names() const {
  std::vector<std::string> names;
  names.reserve(files_.size());
  for (const auto& [name, file] : files_) names.push_back(name);
  return names;
}

const fs::path& Registry::file(const std::string& name) const {
  const auto found = files_.find(name);
  if (found == files_.end()) {
    throw Error(Fault::usage,
                fmt::format("there is no plugin named '{}'{}", name, suggest_name(name, names())));
  }
  return found->second;
}

const haarness_plugin& Registry::load(const std::string& name) const {
  const fs::path& path = file(name);
  if (is_left_out(name)) {
    std::string reason;
    std::getline(std::ifstream(path), reason);
    throw Error(Fault::unavailable, fmt::format("{}: left out of this build: {}", name, reason));
  }
  try {
    return load_file(path);
  } catch (const std::exception& reason) {
    throw Error(Fault::unavailable,
                fmt::format("{}: cannot load {}: {}", name, path.string(), reason.what()));
  }
}

fs::path install_prefix() {
  static const fs::path file = [] {
    // The loader has a name for a shared library, and none for the program.
    Dl_info symbol{};
    link_map* binary = nullptr;
    ::dladdr1(file_prefix.data(), &symbol, reinterpret_cast<void**>(&binary), RTLD_DL_LINKMAP);
    const bool in_library = binary != nullptr && *binary->l_name != '\0';
    return in_library ? fs::canonical(binary->l_name) : boost::dll::program_location();
  }();
  return file.parent_path().parent_path();
}

}  // namespace haarness
