# Compiler settings and output folders for every target. The build tree is laid out as an installed
# one is, so that the program finds its plugins in the same way in both.

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# A fused multiply-add rounds once where OpenCV rounds twice, which would change results.
set(flags -ffp-contract=off -Wall -Wextra -Wshadow -Wpedantic)
if(HAARNESS_WERROR)
  list(APPEND flags -Werror)
endif()
if(HAARNESS_SANITIZE)
  list(APPEND flags -fsanitize=${HAARNESS_SANITIZE} -fno-sanitize-recover=all
       -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${HAARNESS_SANITIZE})
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${flags}>")
