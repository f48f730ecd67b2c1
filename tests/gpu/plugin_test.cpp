// The two GPU plugins as the host sees them.
#include <gmock/gmock.h>

#include <cstdlib>
#include <future>

#include "cascade/cascade_file.hpp"
#include "check/trial.hpp"
#include "core/error.hpp"
#include "support/backends.hpp"
#include "support/media.hpp"
#include "support/one_plan.hpp"

namespace haarness::test {
namespace {

using testing::HasSubstr;

class GpuPlugin : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (registry().is_left_out(GetParam())) GTEST_SKIP() << "it was left out of this build";
  }
  static BackendPlugin plugin() { return {registry(), GetParam()}; }

  // Why it cannot be opened; empty if it can.
  static std::string why_unavailable(const Settings& settings = {}, bool automatic = false) {
    try {
      const Backend backend(plugin(), settings, automatic);
    } catch (const Error& error) {
      if (error.fault() != Fault::unavailable) throw;
      return error.what();
    }
    return "";
  }
};

#define SKIP_IF(reason) \
  if (const std::string why = (reason); !why.empty()) GTEST_SKIP() << why

// Drivers read the environment once, so this takes a process of its own.
TEST_P(GpuPlugin, WithoutDriverOrDeviceItSaysSoAndStillEstimates) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto open_blind = [] {
    setenv("OCL_ICD_VENDORS", "/nonexistent/", 1);
    unsetenv("OCL_ICD_FILENAMES");
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    const GraphView graph(random_case("graph", 1).graph);
    std::fputs(why_unavailable().c_str(), stderr);
    std::_Exit(plugin().estimate({}, graph).value_or(Cost{}).frame_seconds > 0 ? 0 : 1);
  };
  EXPECT_EXIT(open_blind(), testing::ExitedWithCode(0),
              "no (OpenCL|NVIDIA) driver is installed|no CUDA-capable device");
}

TEST_P(GpuPlugin, DeviceOptionSelectsEachListedDeviceAndNoOther) {
  SKIP_IF(why_unavailable());
  const std::vector<Device> devices = plugin().devices();
  for (const Device& device : devices) {
    EXPECT_EQ(Backend(plugin(), device.selector).description(), device.description);
  }
  const std::string next = std::to_string(devices.size());
  EXPECT_THAT(why_unavailable({{"device", next}}), HasSubstr("there is no device " + next));
}

TEST_P(GpuPlugin, TooMuchMemoryIsRefusedWithItsCause) {
  SKIP_IF(why_unavailable());
  const haarness_backend_api& api = plugin().api();
  const haarness_request request{sizeof request, nullptr, 0, 0};
  haarness_backend_info info{sizeof info, "", 0, 1};
  haarness_backend* handle = nullptr;
  haarness_error error{};
  ASSERT_EQ(api.open(&request, &handle, &info, &error), HAARNESS_OK);
  const std::shared_ptr<haarness_backend> owner(handle, api.close);
  const haarness_memory memory = info.memory & ~haarness_memory{HAARNESS_PINNED};
  void* data = nullptr;
  EXPECT_EQ(api.allocate(handle, memory, size_t{1} << 50, &data, &error), HAARNESS_FAILED);
  EXPECT_THAT(error.message, testing::ContainsRegex("bytes of device memory: .*out of memory"));
  ASSERT_EQ(api.allocate(handle, memory, 1000, &data, &error), HAARNESS_OK);
  api.release(handle, memory, data);
}

TEST_P(GpuPlugin, BufferOfAnotherKindOfDeviceIsRefused) {
  SKIP_IF(why_unavailable());
  const Backend backend = open_backend(GetParam());
  const haarness_memory other = backend.device_memory() ^ (HAARNESS_CUDA | HAARNESS_OPENCL);
  const Shape shape{HAARNESS_U8, 8, 8};
  OnePlan plan(backend, shape, [](Graph& graph, ValueId image) { add_histogram(graph, image); });
  EXPECT_THAT([&] { plan.run(Array(shape, other, std::make_shared<int>())); },
              testing::ThrowsMessage<Error>(HasSubstr("another kind of device")));
}

TEST_P(GpuPlugin, SlowEveryRealCascadeEqualsReferenceOnFullFrames) {
  SKIP_WITHOUT_MEDIA();
  SKIP_IF(why_unavailable({}, true));
  const Backend backend = open_backend(GetParam());
  const std::vector<Array> frames = headline_frames();
  std::vector<std::future<size_t>> jobs;
  for (const std::filesystem::path& file : all_cascades()) {
    jobs.push_back(std::async(std::launch::async, [&, file, seed = jobs.size()] {
      const Case test = detect_case(file.stem(), load_cascade(file), {},
                                    std::span(&frames[seed % frames.size()], 1));
      const Results expected = run_trial(open_backend("reference"), test, 0);
      EXPECT_EQ(first_difference(test, run_trial(backend, test, seed), expected), "");
      return expected[0].back().size() / sizeof(haarness_hit);
    }));
  }
  size_t hits = 0;
  for (auto& job : jobs) hits += job.get();
  EXPECT_GT(hits, 1000);
}

INSTANTIATE_TEST_SUITE_P(, GpuPlugin, testing::Values("cuda", "opencl"),
                         [](const auto& instance) { return instance.param; });

}  // namespace
}  // namespace haarness::test
