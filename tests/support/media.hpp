// Real footage and cascades, which are not part of the project.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/array.hpp"

namespace haarness::test {

// The environment's HAARNESS_MEDIA_DIR, or else the CMake setting of that name.
std::filesystem::path media_dir();
bool has_media();

// The stock cascades, then those in the media folder that OpenCV can load.
std::vector<std::filesystem::path> all_cascades();

// Every `every`th frame of a file in the media folder, such as "videos/crowd_1080p.mp4", as gray,
// up to `count` frames. The ffmpeg command decodes them. For a machine without it, the media folder
// may hold the same frames as concatenated PGM images, in the file's name with ".pgm" appended.
std::vector<Array> gray_frames(const std::string& file, int count = 1, int every = 1);

// The frames that the headline figures are measured on.
inline std::vector<Array> headline_frames() { return gray_frames("videos/crowd_1080p.mp4", 16, 6); }

Array crop(const Array& image, int x, int y, Size size);

}  // namespace haarness::test

#define SKIP_WITHOUT_MEDIA()        \
  if (!haarness::test::has_media()) \
  GTEST_SKIP() << "no media in " << haarness::test::media_dir() << "; set HAARNESS_MEDIA_DIR"
