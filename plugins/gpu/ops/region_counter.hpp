#pragma once

#include "ops/general.hpp"

namespace haarness::gpu {

// The launches that count the regions of a node's first input, for `histogram` and `clahe`.
class RegionCounter {
 public:
  // A region may be empty.
  RegionCounter(const sdk::Node& node, const haarness_histogram_params& params, Uploader& upload);

  void record(const View& image, const View& mask, const View& counts,
              std::vector<Launch>& launches) const;

 private:
  std::string program_;
  size_t element_bytes_;
  size_t region_count_;
  Bins bins_;
  Memory device_bins_;
  Memory regions_;
  RegionArguments arguments_{};
};

}  // namespace haarness::gpu
