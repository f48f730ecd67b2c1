cmake_minimum_required(VERSION 3.25)
project(haarness VERSION 0.1.0 LANGUAGES C CXX)

option(HAARNESS_TESTS "Build the tests and benchmarks" OFF)
option(HAARNESS_WERROR "Treat warnings as errors" OFF)
set(HAARNESS_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")

include(cmake/Compiler.cmake)
include(cmake/Plugins.cmake)

add_subdirectory(plugins)
add_subdirectory(host)
if(HAARNESS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

haarness_report_left_out()
