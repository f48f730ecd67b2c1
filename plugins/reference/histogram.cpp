#include <algorithm>
#include <cmath>

#include "ops.hpp"

namespace haarness::reference {

void run_histogram(const Node& node, HostValues& values) {
  const auto& params = node.params<haarness_histogram_params>();
  const Image mask = values.plane<const uint8_t>(node.input(1));
  const auto result = values.plane<int32_t>(node.output());
  sdk::with_type<uint8_t, uint16_t, int32_t>(node.input_shape().type, [&]<class T>(T) {
    const auto image = values.plane<const T>(node.input());
    for (int row = 0; row < result.height; ++row) {
      const haarness_region& region = params.regions[row / params.channels];
      std::fill_n(result[row], params.bins, 0);
      for (int y = region.y; y < region.y + region.height; ++y) {
        for (int x = region.x; x < region.x + region.width; ++x) {
          const int64_t offset = image[y][x * params.channels + row % params.channels] - params.low;
          if ((mask && mask[y][x] == 0) || offset < 0 || offset >= params.span) continue;
          ++result[row][offset * params.bins / params.span];
        }
      }
    }
  });
}

// The darkest level becomes 0, and each other one its share of the remaining pixels that are no
// brighter, in f32. An image of one level stays as it is.
void run_equalize(const Node& node, HostValues& values) {
  const Image image = values.plane<const uint8_t>(node.input());
  const auto result = values.plane<uint8_t>(node.output());
  std::array<int, 256> counts{};
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) ++counts[image[y][x]];
  }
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
