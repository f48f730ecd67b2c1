#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cascade/cascade.hpp"

namespace haarness {

inline constexpr size_t max_cascade_bytes = size_t{64} << 20;

// Both read either of OpenCV's XML layouts, and throw a usage error that starts with the file's
// name and, where there is one, the line and column.
std::shared_ptr<const Cascade> load_cascade(const std::filesystem::path& file);
std::shared_ptr<const Cascade> parse_cascade(std::string_view xml, const std::string& file_name);

// The installed stock cascades, in order of name.
std::vector<std::filesystem::path> stock_cascades();

// The file that `name` means: a path, relative to `base`, or else a stock cascade's name, with or
// without ".xml". Throws a usage error, with the nearest stock name, if it is neither.
std::filesystem::path find_cascade(const std::string& name, const std::filesystem::path& base);

}  // namespace haarness
