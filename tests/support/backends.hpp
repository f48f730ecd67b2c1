// The backends that were built beside the test program.
#pragma once

#include <string>

#include "plugin/backend.hpp"

namespace haarness::test {

const Registry& registry();

inline Backend open_backend(const std::string& name, const Settings& settings = {}) {
  return {BackendPlugin(registry(), name), settings};
}

}  // namespace haarness::test
