#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "config/node.hpp"
#include "plugin/registry.hpp"
#include "runtime/placement.hpp"
#include "runtime/source.hpp"

namespace haarness {

struct InputPath {
  std::string name;            // as the user wrote it
  std::filesystem::path path;  // empty for standard input
};

// The files that the sources mean, with each folder's in byte order. Throws a usage error for a
// source that does not exist or is of a kind that cannot be read.
std::vector<InputPath> list_inputs(std::span<const ConfigNode> sources);

// Y4M, PGM and .npy are known by their first bytes, and all else goes to the decoder plugin, with
// at most `threads` threads unless that is 0. The registry must outlive the inputs.
std::vector<Input> file_inputs(std::span<const InputPath> paths, const Registry& registry,
                               int threads, const SourceOptions& options, const Notify& notify);

}  // namespace haarness
