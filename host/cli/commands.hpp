#pragma once

#include <string>

#include "config/config.hpp"
#include "plugin/registry.hpp"

namespace haarness::cli {

// Exit statuses. A run that a signal stopped gives 128 plus the signal's number.
enum Status : int { done = 0, failed = 1, bad_usage = 2, bad_input = 3 };

// Each returns the exit status, or throws.
int run(const Registry& registry, const std::string& config_name, const Overrides& overrides);
int bench(const Registry& registry, const std::string& config_name, const Overrides& overrides,
          double seconds);
int list_plugins(const Registry& registry);
int check(const Registry& registry, const std::string& only_backend);

}  // namespace haarness::cli
