// Launching the kernels that deal an image out in runs of pixels.
#pragma once

#include <algorithm>

#include "op.hpp"

namespace haarness::gpu {

inline bool is_packed(const Rows& image) { return image.stride_bytes == u64(image.width); }

// A packed image is one long row, whose runs stay aligned whatever its width.
inline Rows as_one_row(const Rows& image) {
  if (!is_packed(image)) return image;
  const int pixels = image.width * image.height;
  return {image.offset_bytes, u64(pixels), pixels, 1};
}

// Enough groups to fill the device, unless the image has too few runs for them.
inline size_t run_groups(const Rows& image, int most) {
  const size_t pixels = size_t(image.width) * image.height;
  return std::min<size_t>(divide_up(pixels, size_t{group_size} * run_pixels), most);
}

// An op with one image in and one array out.
class RunOp : public Op {
 public:
  RunOp(const sdk::Node& node, const Uploader& upload)
      : input(node.input()), output(node.output()), units(upload.traits().compute_units) {}

 protected:
  static constexpr int groups_per_unit = 4;

  // Groups queue up to add to the bins, so there is only one for each unit.
  void record_histogram(const View& image, const View& bins, std::vector<Launch>& launches) const {
    launches.push_back({"histogram", "clear_bins", 1, {bins.memory}, bytes_of(bins.rows)});
    launches.push_back({"histogram",
                        "count_levels",
                        run_groups(image.rows, units),
                        {image.memory, bins.memory},
                        bytes_of(Transform{as_one_row(image.rows), bins.rows})});
    launches.back().starts_early = true;
  }

  int input;
  int output;
  int units;
};

}  // namespace haarness::gpu
