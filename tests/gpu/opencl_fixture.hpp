#pragma once

#include <gtest/gtest.h>

#include "opencl_device.hpp"

namespace haarness::test {

// The device that the opencl plugin would choose. Tests skip where there is none.
class OpenCl : public testing::Test {
 protected:
  void SetUp() override {
    try {
      device = opencl::usable_devices()[0];
    } catch (const sdk::Failure& failure) {
      GTEST_SKIP() << failure.what();
    }
  }

  cl::Device device;
};

}  // namespace haarness::test
