# The kernels and their launch plan, for the cuda and opencl plugins.
include(programs.cmake)

file(GLOB sources CONFIGURE_DEPENDS *.cpp detect/*.cpp ops/*.cpp)
add_library(haarness_gpu STATIC EXCLUDE_FROM_ALL ${sources})
target_include_directories(haarness_gpu PUBLIC .)
target_link_libraries(haarness_gpu PUBLIC haarness_sdk)
