#pragma once

#include "check/random.hpp"
#include "core/array.hpp"

namespace haarness {

// Sizes from 1x1 up, with many widths next to a multiple of a vector's, and some long and thin.
Size random_size(Random& random);

// Noise, a single level, few levels, or a scene.
Array random_image(Random& random, Size size);

// Of any type that an op reads, with its extreme values too. F32 elements are small multiples of a
// power of two, so that their sums are exact in any order; some are not finite unless `finite`.
Array random_array(Random& random, const Shape& shape, bool finite);

// Overlapping patches that are flat, faint, noisy, black and white, or shaded. It has windows on
// both sides of the least contrast that `detect` takes, and features at the ends of their range.
Array random_scene(Random& random, Size size);

}  // namespace haarness
