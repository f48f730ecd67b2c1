#include <algorithm>
#include <cmath>

#include "ops.hpp"

namespace haarness::reference {

std::array<int32_t, 256> histogram(const Image& image) {
  std::array<int32_t, 256> counts{};
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) ++counts[image[y][x]];
  }
  return counts;
}

// The darkest level becomes 0, and each other one its share of the remaining pixels that are no
// brighter, in f32. An image of one level stays as it is.
void equalize(const Image& image, const sdk::Plane<uint8_t>& result) {
  const std::array<int32_t, 256> counts = histogram(image);
  int darkest = 0;
  while (counts[darkest] == 0) ++darkest;
  const int remaining = image.width * image.height - counts[darkest];

  std::array<uint8_t, 256> levels{};
  if (remaining == 0) {
    levels[darkest] = darkest;
  } else {
    const float scale = 255.F / static_cast<float>(remaining);
    int sum = 0;
    for (int level = darkest + 1; level < 256; ++level) {
      sum += counts[level];
      levels[level] = std::min(std::lrint(static_cast<float>(sum) * scale), 255L);
    }
  }
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) result[y][x] = levels[image[y][x]];
  }
}

}  // namespace haarness::reference
