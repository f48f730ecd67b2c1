// What the host derives from the sums that a backend gives.
#pragma once

#include <haarness/stats.hpp>

#include <vector>

#include "core/array.hpp"

namespace haarness {

// Completes one cell of the output of the `stats` op, which read an array of the shape `image`.
Stats read_stats(const Array& output, const Shape& image, Want want = StatsOptions().want,
                 int cell = 0);
std::vector<Stats> read_cells(const Array& output, const Shape& image, Want want);

// The result for an array of this type with no elements.
Stats empty_stats(haarness_type type);

// An element of the first row of an I64 or F64 array.
Total read_total(const Array& sums, int index);

// Sets the mean, the variance and the deviation from the count and the two sums.
void derive_moments(Stats& stats);

}  // namespace haarness
