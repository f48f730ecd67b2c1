#pragma once

#include <haarness/ops.h>

#include <memory>
#include <span>
#include <vector>

#include "cascade/cascade.hpp"
#include "cascade/grouping.hpp"

namespace haarness {

inline constexpr int max_levels = 1000;

// The defaults are OpenCV's.
struct SearchOptions {
  double scale_factor = 1.1;
  int min_neighbors = 3;
  Size min_size = {};
  Size max_size = {};  // the image's, if either side is 0
};

// The host's half of `detect`, for one image size: it lists the levels that a backend searches, and
// turns the backend's hits into boxes. It never changes, so threads can share it.
class Search {
 public:
  // Throws a usage error unless scale_factor is above 1 and gives at most max_levels levels.
  Search(std::shared_ptr<const Cascade> cascade, Size image, const SearchOptions& options);
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;

  const haarness_detect_params& params() const { return params_; }

  // Grouped, clipped to the image and sorted, whatever the order of the hits.
  std::vector<Detection> detections(std::span<const haarness_hit> hits) const;

 private:
  std::shared_ptr<const Cascade> cascade_;
  Size image_;
  int min_neighbors_;
  std::vector<haarness_level> levels_;
  haarness_detect_params params_{};
};

}  // namespace haarness
