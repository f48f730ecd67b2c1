// Launching the kernels that deal an image out in runs of pixels.
#pragma once

#include <haarness/sdk/arrays.hpp>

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

// An op with one image in and one array out.
class RunOp : public Op {
 public:
  RunOp(const sdk::Node& node, const Uploader& upload)
      : input(node.input()),
        output(node.output()),
        runs_(divide_up(sdk::element_count(node.input_shape()), run_pixels)),
        units_(upload.traits().compute_units),
        most_threads_(upload.traits().most_threads) {}

 protected:
  // Enough to fill the device, unless the image has too few runs for them.
  size_t groups(size_t threads = group_size) const {
    constexpr size_t unit_threads = 1024;
    return std::min(divide_up(runs_, threads), units_ * divide_up(unit_threads, threads));
  }

  void record_histogram(const View& image, const View& bins, std::vector<Launch>& launches) const {
    launches.push_back({"histogram", "clear_bins", 1, {bins.memory}, bytes_of(bins.rows)});
    launches.back().starts_early = true;
    launches.push_back({"histogram",
                        "count_levels",
                        groups(most_threads_),
                        {image.memory, bins.memory},
                        bytes_of(Transform{as_one_row(image.rows), bins.rows})});
    launches.back().threads = most_threads_;
    launches.back().starts_early = true;
  }

  int input;
  int output;

 private:
  size_t runs_;
  size_t units_;
  int most_threads_;
};

}  // namespace haarness::gpu
