#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <string>

#include "check.hpp"

namespace haarness::opencl {

// $XDG_CACHE_HOME/haarness/opencl, or the same under ~/.cache; empty if neither variable is set.
std::filesystem::path cache_folder();

// One device's programs, each built when it is first asked for and then kept in `folder`. A folder
// that cannot be written, or a damaged file in it, only costs time. Threads can share it.
class ProgramCache {
 public:
  ProgramCache(cl::Context context, cl::Device device, std::string options,
               std::filesystem::path folder);

  // `name` is one of gpu/programs.cmake's.
  cl::Program get(const std::string& name);

 private:
  cl::Program load(const std::filesystem::path& file) const;
  cl::Program compile(const std::string& name, const char* text) const;

  cl::Context context_;
  cl::Device device_;
  std::string options_;
  std::filesystem::path folder_;
  std::mutex mutex_;
  std::map<std::string, cl::Program> programs_;
};

}  // namespace haarness::opencl
