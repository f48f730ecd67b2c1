#include "check/random_image.hpp"

#include <algorithm>
#include <cmath>

namespace haarness {
namespace {

struct Patch {
  int left, top, right, bottom;
};

template <class Level>
void paint(const Array& image, const Patch& patch, const Level& level) {
  const Plane<uint8_t> pixels = image.plane<uint8_t>();
  for (int y = patch.top; y < std::min(patch.bottom, pixels.height); ++y) {
    for (int x = patch.left; x < std::min(patch.right, pixels.width); ++x) {
      pixels[y][x] = std::clamp(level(x, y), 0, 255);
    }
  }
}

void paint_texture(Random& random, const Array& image, const Patch& patch) {
  const int base = random.pick({0, 255, random.integer(0, 255), random.integer(0, 255)});
  const int noise = random.pick({0, 0, 2, 17, 18, 60, 255});
  const int slope_x = random.one_in(3) ? random.integer(-4, 4) : 0;
  const int slope_y = random.one_in(3) ? random.integer(-4, 4) : 0;
  const int check = random.one_in(6) ? random.integer(1, 24) : 0;
  paint(image, patch, [&](int x, int y) {
    if (check != 0) return (x / check + y / check) % 2 * 255;
    return base + slope_x * (x - patch.left) + slope_y * (y - patch.top) +
           random.integer(-noise, noise);
  });
}

}  // namespace

Size random_size(Random& random) {
  const auto near_vector = [&] { return 16 * random.integer(1, 20) + random.integer(-1, 1); };
  switch (random.integer(0, 7)) {
    case 0:
      return {random.integer(1, 3), random.integer(1, 3)};
    case 1:
      return {random.integer(1, 5), random.integer(1, 3000)};
    case 2:
      return {random.integer(1, 9000), random.integer(1, 5)};
    case 3:
      return {random.integer(300, 1100), random.integer(200, 600)};
    case 4:
      return {random.integer(1, 150), random.integer(1, 150)};
    default:
      return {near_vector(), random.one_in(2) ? near_vector() : random.integer(1, 70)};
  }
}

Array random_image(Random& random, Size size) {
  if (random.one_in(3)) return random_scene(random, size);
  const int least = random.pick({0, 0, 255, random.integer(0, 255)});
  const int most = std::min(255, least + random.pick({0, 1, 7, 255, 255}));
  Array image({HAARNESS_U8, size.width, size.height});
  paint(image, {0, 0, size.width, size.height},
        [&](int /*x*/, int /*y*/) { return random.integer(least, most); });
  // A few stray pixels put the extremes, and their ties, anywhere.
  const int stray = random.integer(0, 255);
  for (int count = random.pick({0, 0, 1, 4}); count > 0; --count) {
    const int y = random.integer(0, size.height - 1);
    image.plane<uint8_t>()[y][random.integer(0, size.width - 1)] = stray;
  }
  return image;
}

Array random_array(Random& random, const Shape& shape, bool finite) {
  Array levels = random_image(random, {shape.width, shape.height});
  if (shape.type == HAARNESS_U8) return levels;
  Array array(shape);
  sdk::with_type<uint16_t, int32_t, float>(shape.type, [&]<class T>(T) {
    // The levels 0 and 255 become the two ends of a range, with or without noise in between.
    constexpr bool is_float = std::is_floating_point_v<T>;
    const int bits = random.pick<int>({10, 12, is_float ? 14 : 8 * sizeof(T)});
    const int64_t least =
        std::is_signed_v<T> && !random.one_in(3) ? -(int64_t{1} << (bits - 1)) : 0;
    const bool noisy = random.one_in(2);
    for (int y = 0; y < shape.height; ++y) {
      for (int x = 0; x < shape.width; ++x) {
        const uint64_t level = levels.plane<uint8_t>()[y][x];
        const uint64_t word = noisy ? level << 24U | random.bits() >> 40U : level * 0x01010101;
        array.plane<T>()[y][x] = static_cast<T>(least + static_cast<int64_t>(word >> (32 - bits)));
        if constexpr (is_float) array.plane<T>()[y][x] /= 64;
      }
    }
    if constexpr (is_float) {
      for (int count = finite ? 0 : random.pick({0, 0, 1, 3}); count > 0; --count) {
        float* row = array.plane<T>()[random.integer(0, shape.height - 1)];
        row[random.integer(0, shape.width - 1)] =
            random.pick({NAN, NAN, INFINITY, -INFINITY, -0.F});
      }
    }
  });
  return array;
}

Array random_scene(Random& random, Size size) {
  Array image({HAARNESS_U8, size.width, size.height});
  paint_texture(random, image, {0, 0, size.width, size.height});
  for (int count = 4 + size.width * size.height / 1200; count > 0; --count) {
    const int left = random.integer(0, size.width - 1);
    const int top = random.integer(0, size.height - 1);
    paint_texture(random, image,
                  {left, top, left + random.integer(1, 70), top + random.integer(1, 70)});
  }
  return image;
}

}  // namespace haarness
