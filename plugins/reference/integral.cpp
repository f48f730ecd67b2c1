#include <algorithm>

#include "ops.hpp"

namespace haarness::reference {
namespace {

template <class T>
Grid<sdk::Sum<T>> upright(const sdk::Plane<const T>& image, bool squared) {
  Grid<sdk::Sum<T>> table(image.width + 1, image.height + 1);
  for (int y = 0; y < image.height; ++y) {
    sdk::Sum<T> row_sum = 0;
    for (int x = 0; x < image.width; ++x) {
      const sdk::Sum<T> pixel = image[y][x];
      row_sum += squared ? pixel * pixel : pixel;
      table[y + 1][x + 1] = table[y][x + 1] + row_sum;
    }
  }
  return table;
}

// The triangle whose tip is the pixel (X - 1, Y - 1) is that pixel, the one above it, and the two
// triangles that are one step up and to each side, less their overlap. A triangle whose tip is off
// the table's side covers the same pixels as the one a step up and in.
template <class T>
Grid<sdk::Sum<T>> tilted(const sdk::Plane<const T>& image) {
  Grid<sdk::Sum<T>> table(image.width + 1, image.height + 1);
  const auto pixel = [&](int x, int y) -> sdk::Sum<T> { return x < 0 || y < 0 ? 0 : image[y][x]; };
  const auto triangle = [&](int x, int y) -> sdk::Sum<T> {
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

template <class T>
Grid<sdk::Sum<T>> integral(const sdk::Plane<const T>& image, int table) {
  return table == HAARNESS_TABLE_TILTED ? tilted(image)
                                        : upright(image, table == HAARNESS_TABLE_SQUARES);
}

template Grid<int64_t> integral(const Image& image, int table);

void run_integral(const Node& node, HostValues& values) {
  sdk::with_type<uint8_t, uint16_t, float>(node.input_shape().type, [&]<class T>(T) {
    for (int table = 0; table < HAARNESS_TABLE_COUNT; ++table) {
      if (node.output(table) == HAARNESS_ABSENT) continue;
      const auto entries = integral(values.plane<const T>(node.input()), table);
      sdk::with_type<int32_t, sdk::Sum<T>>(node.output_shape(table).type, [&]<class Entry>(Entry) {
        const auto result = values.plane<Entry>(node.output(table));
        for (int y = 0; y < result.height; ++y) std::copy_n(entries[y], result.width, result[y]);
      });
    }
  });
}

}  // namespace haarness::reference
