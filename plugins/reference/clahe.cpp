#include <algorithm>
#include <cmath>

#include "ops.hpp"

namespace haarness::reference {
namespace {

using Levels = std::array<uint8_t, 256>;

int mirrored(int position, int size) {
  if (size == 1) return 0;
  const int64_t period = 2 * (int64_t{size} - 1);
  return static_cast<int>(std::min(position % period, period - position % period));
}

// What is clipped off is shared equally, and the remainder given to evenly spaced levels.
void clip_counts(std::array<int, 256>& counts, int clip) {
  int excess = 0;
  for (int& count : counts) {
    excess += std::max(count - clip, 0);
    count = std::min(count, clip);
  }
  for (int& count : counts) count += excess / 256;
  const int remainder = excess % 256;
  for (int i = 0; i < remainder; ++i) ++counts[i * (256 / remainder)];
}

Levels tile_levels(const Image& image, const haarness_clahe_params& params, int column, int row) {
  std::array<int, 256> counts{};
  for (int y = row * params.tile_height; y < (row + 1) * params.tile_height; ++y) {
    for (int x = column * params.tile_width; x < (column + 1) * params.tile_width; ++x) {
      ++counts[image[mirrored(y, image.height)][mirrored(x, image.width)]];
    }
  }
  if (params.clip > 0) clip_counts(counts, params.clip);
  const float scale = 255.F / static_cast<float>(params.tile_width * params.tile_height);
  Levels levels{};
  int sum = 0;
  for (int level = 0; level < 256; ++level) {
    sum += counts[level];
    levels[level] = std::min(std::lrint(static_cast<float>(sum) * scale), 255L);
  }
  return levels;
}

// The two tiles whose centres lie on either side of a pixel, and the second one's share.
struct Between {
  int first, second;
  float share;

  Between(int position, int tile_size, int tile_count) {
    const float place = static_cast<float>(position) * (1.F / static_cast<float>(tile_size)) - 0.5F;
    const auto before = static_cast<int>(std::floor(place));
    first = std::max(before, 0);
    second = std::min(before + 1, tile_count - 1);
    share = place - static_cast<float>(before);
  }

  float blend(float a, float b) const { return a * (1.F - share) + b * share; }
};

}  // namespace

void run_clahe(const Node& node, HostValues& values) {
  const auto& params = node.params<haarness_clahe_params>();
  const Image image = values.plane<const uint8_t>(node.input());
  const auto result = values.plane<uint8_t>(node.output());
  Grid<Levels> tiles(params.columns, params.rows);
  for (int row = 0; row < params.rows; ++row) {
    for (int column = 0; column < params.columns; ++column) {
      tiles[row][column] = tile_levels(image, params, column, row);
    }
  }
  for (int y = 0; y < image.height; ++y) {
    const Between down(y, params.tile_height, params.rows);
    for (int x = 0; x < image.width; ++x) {
      const Between across(x, params.tile_width, params.columns);
      const auto in_row = [&](const Levels* row) {
        return across.blend(row[across.first][image[y][x]], row[across.second][image[y][x]]);
      };
      const float level = down.blend(in_row(tiles[down.first]), in_row(tiles[down.second]));
      result[y][x] = std::min(std::lrint(level), 255L);
    }
  }
}

}  // namespace haarness::reference
