#pragma once

#include <span>

#include "op.hpp"

namespace haarness::gpu {

// Resizes an image to any number of sizes in one launch.
class Resizer {
 public:
  struct Target {
    int width, height;
    u64 offset_bytes = 0;            // from that of the view given to `launch`
    u64 strip_bytes = strip_pixels;  // by default, rows are in one piece
  };

  // There is at least one target.
  Resizer(const haarness_shape& image, std::span<const Target> targets, Uploader& upload);

  Launch launch(const View& image, const View& result) const;

 private:
  size_t tile_count_ = 0;
  Memory tiles_;
  Memory taps_;
};

}  // namespace haarness::gpu
