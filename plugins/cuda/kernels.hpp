#pragma once

#include <string_view>

namespace haarness::cuda {

// The function that launches a kernel of one of gpu/programs.cmake's programs, or NULL.
const void* find_kernel(std::string_view program, std::string_view kernel);

}  // namespace haarness::cuda
