#include "ops.hpp"

namespace haarness::reference {
namespace {

Grid<int64_t> upright(const Image& image, bool squared) {
  Grid<int64_t> table(image.width + 1, image.height + 1);
  for (int y = 0; y < image.height; ++y) {
    int64_t row_sum = 0;
    for (int x = 0; x < image.width; ++x) {
      const int pixel = image[y][x];
      row_sum += squared ? pixel * pixel : pixel;
      table[y + 1][x + 1] = table[y][x + 1] + row_sum;
    }
  }
  return table;
}

// The triangle whose tip is the pixel (X - 1, Y - 1) is that pixel, the one above it, and the two
// triangles that are one step up and to each side, less their overlap. A triangle whose tip is off
// the table's side covers the same pixels as the one a step up and in.
Grid<int64_t> tilted(const Image& image) {
  Grid<int64_t> table(image.width + 1, image.height + 1);
  const auto pixel = [&](int x, int y) { return x < 0 || y < 0 ? 0 : image[y][x]; };
  const auto triangle = [&](int x, int y) -> int64_t {
    if (x < 0 || x > image.width) {
      x += x < 0 ? 1 : -1;
      --y;
    }
    return y < 0 ? 0 : table[y][x];
  };
  for (int y = 1; y <= image.height; ++y) {
    for (int x = 0; x <= image.width; ++x) {
      table[y][x] = pixel(x - 1, y - 1) + pixel(x - 1, y - 2) + triangle(x - 1, y - 1) +
                    triangle(x + 1, y - 1) - triangle(x, y - 2);
    }
  }
  return table;
}

}  // namespace

Grid<int64_t> integral(const Image& image, int table) {
  return table == HAARNESS_TABLE_TILTED ? tilted(image)
                                        : upright(image, table == HAARNESS_TABLE_SQUARES);
}

}  // namespace haarness::reference
