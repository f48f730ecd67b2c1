add_library(haarness_sdk INTERFACE)
target_include_directories(haarness_sdk INTERFACE sdk/include)

add_subdirectory(reference)
add_subdirectory(ffmpeg)
