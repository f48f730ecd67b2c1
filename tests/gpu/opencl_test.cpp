// What only the opencl plugin has: devices that are not GPUs, and a cache of programs.
#include <gmock/gmock.h>

#include <fstream>

#include "core/error.hpp"
#include "gpu/opencl_fixture.hpp"
#include "support/backends.hpp"

namespace haarness::test {
namespace {

namespace fs = std::filesystem;

TEST_F(OpenCl, AutoTakesOnlyGpus) {
  const BackendPlugin plugin(registry(), "opencl");
  const std::vector<cl::Device> devices = opencl::usable_devices();
  EXPECT_TRUE(std::ranges::is_partitioned(devices, opencl::is_gpu));
  for (size_t index = 0; index < devices.size(); ++index) {
    const auto open = [&] { Backend(plugin, {{"device", std::to_string(index)}}, true); };
    if (opencl::is_gpu(devices[index])) {
      EXPECT_NO_THROW(open());
    } else {
      EXPECT_THAT(open, testing::ThrowsMessage<Error>(testing::HasSubstr("no GPU")));
    }
  }
}

class ProgramCache : public OpenCl {
 protected:
  ~ProgramCache() override { fs::remove_all(folder); }

  // As a new process would.
  void expect_program_builds(const fs::path& in, const std::string& options = "") {
    opencl::ProgramCache cache(cl::Context(device), device, "-DPTX_ARCH=0 " + options, in);
    cl_int error = CL_SUCCESS;
    const cl::Kernel kernel(cache.get("hits"), "mark_skipped", &error);
    EXPECT_EQ(error, CL_SUCCESS);
  }

  std::vector<fs::path> files() const { return {fs::directory_iterator(folder), {}}; }

  // Whether the program comes from the file, which is then not written again.
  bool is_read_from(const fs::path& file) {
    fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
    const fs::file_time_type before = fs::last_write_time(file);
    expect_program_builds(folder);
    return fs::last_write_time(file) == before;
  }

  const fs::path folder =
      fs::path(testing::TempDir()) / ("haarness-programs-" + std::to_string(getpid()));
};

TEST_F(ProgramCache, KeepsOneFileForEachWayToBuild) {
  expect_program_builds(folder);
  ASSERT_EQ(files().size(), 1);
  EXPECT_TRUE(is_read_from(files()[0]));
  expect_program_builds(folder, "-DANOTHER");
  EXPECT_EQ(files().size(), 2);
}

TEST_F(ProgramCache, DamagedFileIsReplaced) {
  expect_program_builds(folder);
  const fs::path file = files().at(0);
  std::fstream(file).seekp(100) << "damage";
  EXPECT_FALSE(is_read_from(file));
  fs::resize_file(file, fs::file_size(file) / 2);
  EXPECT_FALSE(is_read_from(file));
  fs::resize_file(file, 0);
  EXPECT_FALSE(is_read_from(file));
  EXPECT_TRUE(is_read_from(file));
}

TEST_F(ProgramCache, FolderThatCannotBeMadeIsHarmless) {
  std::ofstream(folder) << "a file in the way";
  expect_program_builds(folder / "inside");
}

}  // namespace
}  // namespace haarness::test
