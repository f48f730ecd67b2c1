#include "conformance/conformance.hpp"

#include <algorithm>
#include <cstdlib>

#include "check/trial.hpp"
#include "core/error.hpp"
#include "support/backends.hpp"

namespace haarness::test {
namespace {

std::vector<std::string> backend_names() {
  std::vector<std::string> names = registry().names();
  std::erase_if(names, [](const std::string& name) {
    return name == "reference" || registry().is_left_out(name) ||
           registry().load(name).backend == nullptr;
  });
  return names;
}

std::vector<Settings> settings_to_try(const BackendPlugin& plugin) {
  const bool has_threads = std::ranges::any_of(plugin.options(), [](const haarness_option& option) {
    return std::string_view(option.name) == "threads";
  });
  const char* wanted = std::getenv("HAARNESS_TEST_DEVICE");
  std::vector<Settings> all;
  for (const Device& device : plugin.devices()) {
    if (wanted != nullptr && device.description.find(wanted) == std::string::npos) continue;
    for (const char* threads : {"1", "2", "7"}) {
      all.push_back(device.selector);
      if (!has_threads) break;
      all.back()["threads"] = threads;
    }
  }
  return all;
}

}  // namespace

void Conformance::SetUp() {
  try {
    const BackendPlugin plugin(registry(), GetParam());
    for (const Settings& settings : settings_to_try(plugin)) {
      devices_.emplace_back(plugin, settings);
    }
  } catch (const Error& error) {
    if (error.fault() != Fault::unavailable) throw;
    GTEST_SKIP() << error.what();
  }
  if (devices_.empty()) GTEST_SKIP() << "no device matches HAARNESS_TEST_DEVICE";
}

size_t Conformance::expect_same_as_reference(const Case& test, uint64_t seed) {
  const Results expected = run_trial(open_backend("reference"), test, 0);
  for (const Backend& device : devices_) {
    try {
      EXPECT_EQ(first_difference(test, run_trial(device, test, seed++), expected), "")
          << "on " << device.description();
    } catch (const Error& error) {
      ADD_FAILURE() << test.name << " on " << device.description() << ": " << error.what();
    }
  }
  size_t size = 0;
  for (const std::vector<Bytes>& frame : expected) {
    for (const Bytes& bytes : frame) size += bytes.size();
  }
  return size;
}

size_t Conformance::expect_random_cases_same(const std::string& kind, int count) {
  if (const char* seeds = std::getenv("HAARNESS_TEST_SEEDS")) count = std::stoi(seeds);
  size_t size = 0;
  for (int seed = 0; seed < count && !HasFailure(); ++seed) {
    size += expect_same_as_reference(random_case(kind, seed), seed);
  }
  return size;
}

INSTANTIATE_TEST_SUITE_P(, Conformance, testing::ValuesIn(backend_names()),
                         [](const auto& instance) { return instance.param; });
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Conformance);

}  // namespace haarness::test
