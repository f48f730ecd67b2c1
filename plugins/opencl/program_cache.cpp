#include "program_cache.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <random>
#include <string_view>

namespace haarness::opencl {
namespace {

namespace fs = std::filesystem;

struct Source {
  const char* name;
  const char* text;
};

constexpr Source sources[] = {
#include "programs.inc"
};

using Binary = std::vector<unsigned char>;

size_t checksum(const Binary& binary) {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(binary.data()), binary.size()});
}

// A file is a line with the checksum, then the binary. Drivers may crash on a damaged binary.
Binary read_binary(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  size_t expected = 0;
  (stream >> expected).ignore();
  if (!stream) return {};
  Binary binary(std::istreambuf_iterator<char>(stream), {});
  return checksum(binary) == expected ? binary : Binary();
}

// Renaming means that other processes see the whole file or none of it.
void write_binary(const fs::path& file, const Binary& binary) {
  std::error_code ignored;
  fs::create_directories(file.parent_path(), ignored);
  const fs::path partial = file.string() + "." + std::to_string(std::random_device()());
  std::ofstream stream(partial, std::ios::binary);
  stream << checksum(binary) << '\n';
  stream.write(reinterpret_cast<const char*>(binary.data()), std::ssize(binary));
  stream.close();
  if (stream) fs::rename(partial, file, ignored);
  fs::remove(partial, ignored);
}

}  // namespace

fs::path cache_folder() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return fs::path(value ? value : "");
  };
  if (variable("XDG_CACHE_HOME").is_absolute()) {
    return variable("XDG_CACHE_HOME") / "haarness/opencl";
  }
  return variable("HOME").is_absolute() ? variable("HOME") / ".cache/haarness/opencl" : "";
}

ProgramCache::ProgramCache(cl::Context context, cl::Device device, std::string options,
                           fs::path folder)
    : context_(std::move(context)),
      device_(std::move(device)),
      options_(std::move(options)),
      folder_(std::move(folder)) {}

cl::Program ProgramCache::get(const std::string& name) {
  const std::lock_guard lock(mutex_);
  cl::Program& program = programs_[name];
  if (program()) return program;

  const char* text = std::ranges::find(sources, name, &Source::name)->text;
  if (folder_.empty()) return program = compile(name, text);
  const size_t key = std::hash<std::string>()(
      device_.getInfo<CL_DEVICE_NAME>() + device_.getInfo<CL_DEVICE_VERSION>() +
      device_.getInfo<CL_DRIVER_VERSION>() + options_ + text);
  const fs::path file = folder_ / (name + "-" + std::to_string(key));
  program = load(file);
  if (program()) return program;

  program = compile(name, text);
  const std::vector<Binary> binaries = program.getInfo<CL_PROGRAM_BINARIES>();
  if (!binaries.empty()) write_binary(file, binaries[0]);
  return program;
}

cl::Program ProgramCache::load(const fs::path& file) const {
  const Binary binary = read_binary(file);
  if (binary.empty()) return {};
  cl_int error = CL_SUCCESS;
  cl::Program program(context_, {device_}, {binary}, nullptr, &error);
  if (error != CL_SUCCESS || program.build(device_, options_.c_str()) != CL_SUCCESS) return {};
  return program;
}

cl::Program ProgramCache::compile(const std::string& name, const char* text) const {
  cl_int error = CL_SUCCESS;
  cl::Program program(context_, text, false, &error);
  if (error == CL_SUCCESS) error = program.build(device_, options_.c_str());
  if (error == CL_BUILD_PROGRAM_FAILURE) {
    std::string log = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_);
    std::ranges::replace(log, '\n', ' ');
    throw sdk::Failure(HAARNESS_FAILED, "the driver could not compile " + name + ": " + log);
  }
  check(error, "build a program");
  return program;
}

}  // namespace haarness::opencl
