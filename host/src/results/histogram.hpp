// From the options that users give for histograms to the op, and from its counts to the result.
#pragma once

#include <haarness/histogram.hpp>

#include <vector>

#include "graph/graph.hpp"

namespace haarness {

// The range that the options mean for this type. Throws a usage error if there is none.
Range range_of(const HistogramOptions& options, haarness_type type);

class BoundHistograms {
 public:
  // Adds the op, with `mask` in place of the options' own. Throws a usage error for bad options.
  BoundHistograms(Graph& graph, ValueId image, ValueId mask, const HistogramOptions& options);

  // The op's output.
  ValueId counts() const { return counts_; }
  // Of the result.
  const Shape& shape() const { return shape_; }
  // Whether the op counts the 256 levels of U8, which must be gathered into other bins.
  bool needs_folding() const { return !level_bins_.empty(); }

  // Writes a row of the result, from the op's output in host memory.
  void write_row(const Array& output, int row, int32_t* bins) const;
  std::vector<Histogram> read(const Array& output) const;

 private:
  ValueId counts_ = HAARNESS_ABSENT;
  Shape shape_{};
  Range range_;
  std::vector<int> level_bins_;  // -1 for a level outside the range
};

}  // namespace haarness
