find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(LIBAV QUIET IMPORTED_TARGET libavformat>=59 libavcodec>=59 libavutil>=57)
endif()
if(NOT LIBAV_FOUND)
  haarness_leave_out("the ffmpeg plugin"
    "it needs FFmpeg 5 or newer (libavformat-dev) to read formats other than Y4M and PGM")
  return()
endif()

haarness_add_plugin(ffmpeg container.cpp libav.cpp luma.cpp orientation.cpp plugin.cpp)
target_link_libraries(haarness-ffmpeg PRIVATE PkgConfig::LIBAV)
