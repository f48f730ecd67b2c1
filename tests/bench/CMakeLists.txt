if(NOT TARGET haarness-openmp OR HAARNESS_SANITIZE)
  return()
endif()

add_executable(scaling_bench scaling.cpp)
target_link_libraries(scaling_bench PRIVATE haarness_test_support)
add_dependencies(haarness_gpu_programs scaling_bench)  # GPU machines tend to have many cores

if(TARGET haarness_opencv_oracle)
  find_package(OpenMP REQUIRED COMPONENTS CXX)
  add_executable(cpu_bench main.cpp detect.cpp floor.cpp large.cpp primitive_list.cpp primitives.cpp)
  target_link_libraries(cpu_bench PRIVATE
    haarness::haarness haarness_test_support haarness_opencv_oracle OpenMP::OpenMP_CXX)
endif()

# These only start work that takes milliseconds.
set_source_files_properties(main.cpp detect.cpp scaling.cpp PROPERTIES COMPILE_OPTIONS -O0)
