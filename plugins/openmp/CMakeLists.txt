find_package(OpenMP COMPONENTS CXX)
if(NOT OpenMP_FOUND)
  haarness_leave_out("the openmp backend" "the compiler has no OpenMP")
  return()
endif()

haarness_add_plugin(openmp backend.cpp executor.cpp)
target_link_libraries(haarness-openmp PRIVATE
  haarness_kernels_sse2 haarness_kernels_avx2 haarness_kernels_avx512 OpenMP::OpenMP_CXX)
