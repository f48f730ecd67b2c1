#include "check/check.hpp"

#include <fmt/format.h>

#include "check/trial.hpp"
#include "core/error.hpp"

namespace haarness {
namespace {

std::string compare(const Backend& backend, const Backend& reference, const Case& test,
                    uint64_t seed) {
  const Results expected = run_trial(reference, test, seed);
  try {
    return first_difference(test, run_trial(backend, test, seed), expected);
  } catch (const Error& error) {
    return fmt::format("{}: {}", test.name, error.what());
  }
}

}  // namespace

bool supports(const Backend& backend, const Case& test) {
  const GraphView view(test.graph);
  for (int node = 0; node < std::ssize(test.graph.nodes); ++node) {
    if (backend.declines(view, node)) return false;
  }
  return true;
}

std::vector<CheckResult> check_backend(const Backend& backend, const Backend& reference) {
  constexpr int cases_per_kind = 16;
  std::vector<CheckResult> results;
  for (const std::string& kind : case_kinds()) {
    CheckResult& result = results.emplace_back();
    result.op = kind;
    while (result.cases < cases_per_kind && result.first_difference.empty()) {
      const uint64_t seed = result.cases++;
      const Case test = random_case(kind, seed);
      if (supports(backend, test)) {
        result.first_difference = compare(backend, reference, test, seed);
      } else {
        ++result.declined;
      }
    }
  }
  return results;
}

}  // namespace haarness
