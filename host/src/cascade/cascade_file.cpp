#include "cascade/cascade_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "core/error.hpp"
#include "core/nearest_name.hpp"

namespace haarness {
namespace {

namespace fs = std::filesystem;

fs::path stock_folder() {
  const char* variable = std::getenv("HAARNESS_CASCADE_DIR");
  return variable != nullptr && *variable != '\0' ? variable : HAARNESS_CASCADE_DIR;
}

}  // namespace

std::shared_ptr<const Cascade> load_cascade(const fs::path& file) {
  const auto refusal = [&](const std::string& cause) {
    return Error(Fault::usage, fmt::format("{}: {}", file.string(), cause));
  };
  std::error_code failure;
  const uintmax_t bytes = fs::file_size(file, failure);
  if (failure) throw refusal(failure.message());
  if (bytes > max_cascade_bytes) {
    throw refusal(fmt::format("a cascade file may have at most {} MiB", max_cascade_bytes >> 20));
  }
  std::string text(bytes, '\0');
  if (!std::ifstream(file, std::ios::binary).read(text.data(), std::ssize(text))) {
    throw refusal(std::strerror(errno));
  }
  return parse_cascade(text, file.string());
}

std::vector<fs::path> stock_cascades() {
  std::vector<fs::path> files;
  for (const char* kind : {"haarcascades", "lbpcascades"}) {
    std::error_code missing;
    for (const fs::path& file : fs::directory_iterator(stock_folder() / kind, missing)) {
      if (file.extension() == ".xml") files.push_back(file);
    }
  }
  std::ranges::sort(files);
  return files;
}

fs::path find_cascade(const std::string& name, const fs::path& base) {
  fs::path path = base / name;
  std::error_code unreachable;
  if (fs::is_regular_file(path, unreachable)) return path;
  if (fs::path(name).has_parent_path()) {
    throw Error(Fault::usage, fmt::format("there is no cascade file {}", path.string()));
  }
  std::vector<std::string> names;
  for (const fs::path& file : stock_cascades()) {
    if (file.stem() == name || file.filename() == name) return file;
    names.push_back(file.stem());
  }
  const std::string advice = names.empty()
                                 ? fmt::format(
                                       "; {} has no stock cascades: install opencv-data, or set "
                                       "HAARNESS_CASCADE_DIR",
                                       stock_folder().string())
                                 : suggest_name(fs::path(name).stem().string(), names);
  throw Error(Fault::usage,
              fmt::format("'{}' is neither a file nor a stock cascade{}", name, advice));
}

}  // namespace haarness
