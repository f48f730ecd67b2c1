# These tests run the program as a user does. Each test_NAME.py is the CTest test cli.NAME.
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "^test_(.*)\\.py$" "cli.\\1" name ${script})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest --verbose ${script}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "HAARNESS_BUILD_DIR=${PROJECT_BINARY_DIR};HAARNESS_MEDIA_DIR=${HAARNESS_MEDIA_DIR}"
    SKIP_REGULAR_EXPRESSION "\nOK \\(skipped=")
endforeach()

# A sanitized program neither runs under qemu nor keeps its memory flat.
set_tests_properties(cli.memory cli.sse2_only PROPERTIES LABELS slow)
set_tests_properties(cli.examples PROPERTIES LABELS slow)
