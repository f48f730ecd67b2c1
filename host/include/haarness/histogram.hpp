// Histograms, and what follows from them.
#pragma once

#include <haarness/view.hpp>

#include <optional>
#include <span>
#include <vector>

namespace haarness {

// The whole numbers v with low <= v < high.
struct Range {
  int64_t low = 0;
  int64_t high = 0;
  bool operator==(const Range&) const = default;
};

struct HistogramOptions {
  int bins = 256;  // 2 to 65,536; v falls in bin floor((v - low) * bins / (high - low))
  std::optional<Range> range = {};  // by default all of U8 or U16; I32 needs one
  int channels = 1;  // 1 to 4 neighbouring elements make a pixel, and each gets a histogram
  // Histograms for each cell, in row order, or else for each region.
  Size grid = {1, 1};
  std::span<const Region> regions = {};
  View mask = {};  // U8, one element for each pixel; only pixels whose mask is not 0 count
};

// Each compares the bins' shares, so the totals may differ.
enum class Metric {
  total_variation,  // half the sum of |p - q|; 0 to 1
  chi_square,       // half the sum of (p - q)^2 / (p + q); 0 to 1
  hellinger,        // sqrt(1 - sum of sqrt(p * q)); 0 to 1
  earth_movers,     // the mean distance that the values must move, in the values' own units
};

struct HAARNESS_API Histogram {
  std::vector<int32_t> counts;
  Range range;

  int64_t total() const;
  // In bits; 0 if nothing was counted.
  double entropy() const;

  // These give nothing if nothing was counted.

  // The lowest value of the first bin at which the running count is above 0 and reaches `percent`
  // of the total. Throws a usage error unless that is 0 to 100.
  std::optional<int64_t> percentile(double percent) const;
  // Otsu's threshold: values above it are the bright class.
  std::optional<int64_t> otsu() const;
  // Throws a usage error unless both have the same bins and range.
  std::optional<double> distance(const Histogram& other,
                                 Metric metric = Metric::total_variation) const;
};

}  // namespace haarness
