#pragma once

#include <string>
#include <vector>

#include "check/cases.hpp"
#include "plugin/backend.hpp"

namespace haarness {

struct CheckResult {
  std::string op;  // one of case_kinds()
  int cases = 0;
  int declined = 0;              // of those cases
  std::string first_difference;  // or the backend's failure; empty if all that ran were equal
};

// Whether the backend supports every node of the case.
bool supports(const Backend& backend, const Case& test);

// Runs seeded random cases of every kind on both backends, and compares the bytes.
std::vector<CheckResult> check_backend(const Backend& backend, const Backend& reference);

}  // namespace haarness
