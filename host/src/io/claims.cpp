#include "io/claims.hpp"

#include <sys/stat.h>
#include <unistd.h>

namespace haarness {

namespace fs = std::filesystem;

// Only regular files have contents to lose.
std::optional<Claims::Identity> Claims::identify(const fs::path& path, int standard) {
  struct stat status{};
  const int failed = path.empty() ? ::fstat(standard, &status) : ::stat(path.c_str(), &status);
  if (failed != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return Identity{status.st_dev, status.st_ino};
}

Claims::Claims(std::span<const InputPath> inputs) {
  for (const InputPath& input : inputs) protect(input.path);
}

void Claims::protect(const fs::path& input) {
  if (const auto identity = identify(input, STDIN_FILENO)) inputs_.insert(*identity);
}

std::optional<std::string> Claims::claim(const fs::path& path) {
  const std::optional<Identity> identity = identify(path, STDOUT_FILENO);
  if (identity && inputs_.contains(*identity)) return "is also an input, and would be overwritten";
  // A path that cannot be resolved is compared as it stands; opening it gives the cause.
  std::error_code unresolved;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path, unresolved), unresolved);
  if (!taken_.insert(unresolved ? path : resolved).second) return "would hold several results";
  return std::nullopt;
}

}  // namespace haarness
