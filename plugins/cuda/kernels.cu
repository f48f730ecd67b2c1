#include "kernels.hpp"
#include "prelude.cuh"

#include "kernels/arguments.cl"
#include "programs.inc"

const void* haarness::cuda::find_kernel(std::string_view program, std::string_view kernel) {
#define KERNEL_ENTRY(program_name, kernel_name)                                \
  if (program == #program_name && kernel == #kernel_name) {                    \
    return reinterpret_cast<const void*>(program_name##_program::kernel_name); \
  }
#include "kernels.inc"
  return nullptr;
}
