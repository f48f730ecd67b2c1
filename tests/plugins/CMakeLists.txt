# Plugins that only tests load, kept apart from the program's own.
foreach(source counting.cpp future.c hollow.c)
  cmake_path(GET source STEM name)
  add_library(haarness-${name} MODULE ${source})
  target_link_libraries(haarness-${name} PRIVATE haarness_sdk)
  set_target_properties(haarness-${name} PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/test-plugins)
endforeach()
