#pragma once

#include <compare>
#include <vector>

namespace haarness {

// The members are in the order that sorts a result.
struct Detection {
  int y = 0;
  int x = 0;
  int width = 0;
  int height = 0;
  int neighbors = 1;
  double score = 0;
  auto operator<=>(const Detection&) const = default;
};

// Merges raw hits as OpenCV's groupRectangles does, with eps 0.2, in near-linear time. The result
// is in no particular order. With min_neighbors 0 it is the hits themselves.
std::vector<Detection> group_hits(std::vector<Detection> hits, int min_neighbors);

}  // namespace haarness
