# These use the public interface alone, and need neither OpenCV nor FFmpeg.
haarness_add_test(api_tests
  SOURCES engines.cpp calls_test.cpp histogram_test.cpp integral_test.cpp stats_test.cpp
          stream_test.cpp
  LIBRARIES haarness::haarness)
set_target_properties(api_tests PROPERTIES BUILD_RPATH_USE_ORIGIN ON)
target_compile_definitions(api_tests PRIVATE
  HAARNESS_TEST_PLUGIN_DIR="${PROJECT_BINARY_DIR}/lib/test-plugins")

# The guide's C++ blocks, in order, are one program. It lies away from bin/, as a user's would.
set(guide ${PROJECT_SOURCE_DIR}/docs/cpp-api.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${guide})
file(READ ${guide} text)
string(REGEX REPLACE "```cpp\n([^`]*)```" "*/\n\\1/*" code "/*${text}*/")
file(CONFIGURE OUTPUT guide.inc CONTENT "@code@" @ONLY)
add_executable(api_guide guide.cpp)
target_include_directories(api_guide PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(api_guide PRIVATE -O0 -UNDEBUG)
target_link_libraries(api_guide PRIVATE haarness::haarness)
set_target_properties(api_guide PROPERTIES RUNTIME_OUTPUT_DIRECTORY elsewhere)
add_test(NAME api.guide COMMAND api_guide)

if(TARGET haarness_opencv_oracle)
  haarness_add_test(api_oracle_tests
    SOURCES opencv_test.cpp LIBRARIES haarness::haarness haarness_opencv_oracle)
endif()
