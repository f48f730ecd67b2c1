#include "ops.hpp"

namespace haarness::reference {

std::array<int64_t, HAARNESS_STAT_COUNT> stats(const Image& image) {
  std::array<int64_t, HAARNESS_STAT_COUNT> result{};
  result[HAARNESS_STAT_MIN] = result[HAARNESS_STAT_MAX] = image[0][0];
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const int pixel = image[y][x];
      result[HAARNESS_STAT_SUM] += pixel;
      result[HAARNESS_STAT_SUM_SQUARES] += pixel * pixel;
      if (pixel < result[HAARNESS_STAT_MIN]) {
        result[HAARNESS_STAT_MIN] = pixel;
        result[HAARNESS_STAT_MIN_AT] = y * image.width + x;
      }
      if (pixel > result[HAARNESS_STAT_MAX]) {
        result[HAARNESS_STAT_MAX] = pixel;
        result[HAARNESS_STAT_MAX_AT] = y * image.width + x;
      }
    }
  }
  return result;
}

}  // namespace haarness::reference
