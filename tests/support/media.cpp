#include "support/media.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <stdexcept>

#include "cascade/cascade_file.hpp"

namespace haarness::test {
namespace {

namespace fs = std::filesystem;
using Stream = std::unique_ptr<FILE, int (*)(FILE*)>;

Stream open_pgm_stream(const fs::path& file, int count, int every) {
  const fs::path decoded = file.string() + ".pgm";
  if (fs::exists(decoded)) return {std::fopen(decoded.c_str(), "rb"), std::fclose};
  // The name goes through the environment, so that the shell never reads it as code.
  setenv("HAARNESS_TEST_FILE", file.c_str(), 1);
  const std::string command = fmt::format(
      "ffmpeg -nostdin -v error -i \"file:$HAARNESS_TEST_FILE\" -vf 'select=not(mod(n\\,{}))' "
      "-fps_mode passthrough -frames:v {} -pix_fmt gray -c:v pgm -f image2pipe -",
      every, count);
  return {popen(command.c_str(), "r"), pclose};
}

}  // namespace

fs::path media_dir() {
  const char* variable = std::getenv("HAARNESS_MEDIA_DIR");
  return variable != nullptr ? variable : HAARNESS_MEDIA_DIR;
}

bool has_media() { return fs::is_directory(media_dir() / "videos"); }

std::vector<fs::path> all_cascades() {
  std::vector<fs::path> files = stock_cascades();
  const auto stock_count = std::ssize(files);
  std::error_code missing;
  for (const fs::path& file : fs::directory_iterator(media_dir() / "cascades", missing)) {
    if (!file.filename().string().starts_with("hog_")) files.push_back(file);
  }
  std::sort(files.begin() + stock_count, files.end());
  return files;
}

std::vector<Array> gray_frames(const std::string& file, int count, int every) {
  const Stream stream = open_pgm_stream(media_dir() / file, count, every);
  std::vector<Array> frames;
  Shape shape{HAARNESS_U8, 0, 0};
  while (stream && std::ssize(frames) < count &&
         std::fscanf(stream.get(), "P5 %d %d 255%*c", &shape.width, &shape.height) == 2) {
    const Array frame(shape);
    if (std::fread(frame.buffer().data, Array::size_bytes(shape), 1, stream.get()) != 1) break;
    frames.push_back(frame);
  }
  if (std::ssize(frames) < count) {
    throw std::runtime_error(fmt::format("{} gave {} of {} frames", file, frames.size(), count));
  }
  return frames;
}

Array crop(const Array& image, int x, int y, Size size) {
  Array part({HAARNESS_U8, size.width, size.height});
  for (int row = 0; row < size.height; ++row) {
    std::copy_n(image.plane<uint8_t>()[y + row] + x, size.width, part.plane<uint8_t>()[row]);
  }
  return part;
}

}  // namespace haarness::test
