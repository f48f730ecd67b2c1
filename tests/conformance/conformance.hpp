// The fixture of the conformance suite: one instance for each backend but `reference`. A test runs
// on every device and instruction set of its backend, and at several thread counts where it has
// that option. HAARNESS_TEST_DEVICE keeps only the devices whose description contains its value.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "check/cases.hpp"
#include "plugin/backend.hpp"

namespace haarness::test {

class Conformance : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;

  // Every device must support the case and give the bytes that `reference` gives. Returns how many
  // bytes those are.
  size_t expect_same_as_reference(const Case& test, uint64_t seed);
  // HAARNESS_TEST_SEEDS replaces `count`, for a longer or shorter run.
  size_t expect_random_cases_same(const std::string& kind, int count);

  const std::vector<Backend>& devices() const { return devices_; }

 private:
  std::vector<Backend> devices_;
};

}  // namespace haarness::test
