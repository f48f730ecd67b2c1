#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>

#include "io/inputs.hpp"

namespace haarness {

// Keeps a run from writing over its inputs or its own results, under whatever name or link.
class Claims {
 public:
  explicit Claims(std::span<const InputPath> inputs);

  // Another file that the run reads.
  void protect(const std::filesystem::path& input);

  // Why the path may not be written, as the end of a sentence about it. If there is no reason, it
  // is taken from now on. An empty path means standard output.
  std::optional<std::string> claim(const std::filesystem::path& path);

 private:
  using Identity = std::pair<dev_t, ino_t>;
  static std::optional<Identity> identify(const std::filesystem::path& path, int standard);

  std::set<Identity> inputs_;
  std::set<std::string> taken_;
};

}  // namespace haarness
