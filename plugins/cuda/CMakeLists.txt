include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  haarness_leave_out("the cuda backend" "nvcc was not found")
  return()
endif()

set(CMAKE_CUDA_ARCHITECTURES all-major CACHE STRING
    "By default, machine code for each generation of GPU, and PTX for later ones")
set(CMAKE_CUDA_STANDARD 17)
enable_language(CUDA)
# For large kernel parameters, and for graphs whose kernels overlap.
find_package(CUDAToolkit 12.3)
if(NOT CUDAToolkit_FOUND)
  haarness_leave_out("the cuda backend" "it needs CUDA 12.3 or newer")
  return()
endif()

# Those parameters need compute capability 7.0, and CUDA 12 would also build for older GPUs.
if(CUDAToolkit_VERSION VERSION_LESS 13 AND CMAKE_CUDA_ARCHITECTURES STREQUAL all-major)
  set(CMAKE_CUDA_ARCHITECTURES 70-real 80-real 90)
endif()

set(programs "")
set(kernels "")
get_property(names GLOBAL PROPERTY HAARNESS_GPU_PROGRAMS)
foreach(name IN LISTS names)
  get_property(text GLOBAL PROPERTY HAARNESS_GPU_TEXT_${name})
  string(APPEND programs "namespace ${name}_program {\n${text}}\n")
  string(REGEX MATCHALL "\nKERNEL[A-Z_]* [a-z_0-9]+" found "${text}")
  list(TRANSFORM found REPLACE ".* (.*)" "KERNEL_ENTRY(${name}, \\1)")
  list(JOIN found "\n" found)
  string(APPEND kernels "${found}\n")
endforeach()
file(CONFIGURE OUTPUT programs.inc CONTENT "@programs@" @ONLY)
file(CONFIGURE OUTPUT kernels.inc CONTENT "@kernels@" @ONLY)

haarness_add_plugin(cuda plugin.cpp device.cpp queue.cpp kernels.cu)
target_include_directories(haarness-cuda PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# Each program uses only some of the functions in the files that it shares with others.
target_compile_options(haarness-cuda PRIVATE
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--threads=2;--diag-suppress=177>")
target_link_libraries(haarness-cuda PRIVATE haarness_gpu CUDA::cudart_static)
