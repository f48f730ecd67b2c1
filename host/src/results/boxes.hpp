#pragma once

#include <haarness/detection.hpp>

#include <span>
#include <vector>

#include "cascade/search.hpp"
#include "graph/graph.hpp"
#include "results/value.hpp"

namespace haarness {

class BoundDetector {
 public:
  // Adds the op. Throws a usage error for bad options.
  BoundDetector(Graph& graph, ValueId image, std::shared_ptr<const Cascade> cascade,
                const DetectOptions& options);

  // Grouped and sorted, in the pixels of an image of the size `shown`.
  std::vector<Box> read(std::span<const Value> values, Size shown) const;

 private:
  Size searched_;
  std::shared_ptr<const Search> search_;
  ValueId hits_ = HAARNESS_ABSENT;
};

}  // namespace haarness
