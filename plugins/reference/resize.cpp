#include <cmath>

#include "ops.hpp"

namespace haarness::reference {
namespace {

// Two samples, and the second one's share of 256.
struct Blend {
  int first, second, weight;
};

std::vector<Blend> blends(int source_size, int result_size) {
  const double ratio = 1 / (static_cast<double>(result_size) / source_size);
  std::vector<Blend> blends;
  for (int i = 0; i < result_size; ++i) {
    const double position = ratio * (i + 0.5) - 0.5;
    const auto k = static_cast<int>(std::floor(position));
    if (k < 0) {
      blends.push_back({0, 0, 0});
    } else if (k >= source_size - 1) {
      blends.push_back({source_size - 1, source_size - 1, 0});
    } else {
      blends.push_back({k, k + 1, static_cast<int>(std::lrint((position - k) * 256))});
    }
  }
  return blends;
}

}  // namespace

void resize(const Image& image, const sdk::Plane<uint8_t>& result) {
  const std::vector<Blend> columns = blends(image.width, result.width);
  const std::vector<Blend> rows = blends(image.height, result.height);
  for (int y = 0; y < result.height; ++y) {
    for (int x = 0; x < result.width; ++x) {
      const auto along_x = [&column = columns[x]](const uint8_t* row) {
        return row[column.first] * (256 - column.weight) + row[column.second] * column.weight;
      };
      const int sum = along_x(image[rows[y].first]) * (256 - rows[y].weight) +
                      along_x(image[rows[y].second]) * rows[y].weight;
      result[y][x] = (sum + 32768) >> 16;
    }
  }
}

void run_resize(const Node& node, HostValues& values) {
  resize(values.plane<const uint8_t>(node.input()), values.plane<uint8_t>(node.output()));
}

}  // namespace haarness::reference
