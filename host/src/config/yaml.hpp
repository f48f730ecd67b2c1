#pragma once

#include <filesystem>
#include <string>

#include "config/node.hpp"

namespace haarness {

inline constexpr size_t max_yaml_bytes = size_t{1} << 20;
inline constexpr size_t max_yaml_depth = 32;
// With aliases expanded. Their text may then come to max_yaml_bytes.
inline constexpr size_t max_yaml_values = 100'000;

// Both throw a usage error that starts with the name, line and column.
ConfigNode load_yaml(const std::filesystem::path& file);
ConfigNode parse_yaml(std::string yaml, const std::string& name, const std::string& folder = {});

}  // namespace haarness
