find_package(GTest REQUIRED)
include(GoogleTest)

set(HAARNESS_MEDIA_DIR ${PROJECT_SOURCE_DIR}/../shared/media CACHE PATH
    "Real videos, images and cascades; tests that need them skip where they are absent")

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(haarness_test_support STATIC ${sources})
target_include_directories(haarness_test_support PUBLIC .)
target_compile_definitions(haarness_test_support PRIVATE HAARNESS_MEDIA_DIR="${HAARNESS_MEDIA_DIR}")
target_link_libraries(haarness_test_support PUBLIC haarness_core)
add_dependencies(haarness_test_support haarness_plugins)

# haarness_add_test(NAME SOURCES file... [LIBRARIES target...]) builds bin/NAME with GoogleTest.
# Each of its tests is a CTest test; those with "Slow" in their name get the label `slow`.
function(haarness_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE
    ${arg_LIBRARIES} haarness_test_support GTest::gmock GTest::gtest_main)
  # Tests are compiled far more often than their own code is the bottleneck.
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
  set(discovery DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
  gtest_discover_tests(${name} ${discovery} TEST_FILTER "-*Slow*")
  gtest_discover_tests(${name} ${discovery} TEST_FILTER "*Slow*" PROPERTIES LABELS slow)
endfunction()

add_subdirectory(cli)
add_subdirectory(conformance)
add_subdirectory(plugins)
add_subdirectory(unit/cascade)
add_subdirectory(unit/pipeline)
add_subdirectory(gpu)

# Debian has OpenCV's CMake package only in libopencv-dev, which pulls in every module.
find_path(OPENCV_INCLUDE_DIR opencv2/objdetect.hpp PATH_SUFFIXES opencv4)
if(OPENCV_INCLUDE_DIR)
  add_library(haarness_opencv_oracle INTERFACE)
  target_include_directories(haarness_opencv_oracle SYSTEM INTERFACE ${OPENCV_INCLUDE_DIR})
  foreach(module objdetect imgproc core)
    find_library(OPENCV_${module} opencv_${module} REQUIRED)
    target_link_libraries(haarness_opencv_oracle INTERFACE ${OPENCV_${module}})
  endforeach()
  add_subdirectory(oracle)
else()
  haarness_leave_out("tests and benchmarks against OpenCV" "install libopencv-objdetect-dev")
endif()

add_subdirectory(api)
add_subdirectory(bench)
