#pragma once

#include <span>

#include "op.hpp"

namespace haarness::gpu {

// Resizes an image to any number of sizes in one launch.
class Resizer {
 public:
  // There is at least one target. Its offset counts from that of the view given to `launch`, and a
  // stride of 0 stands for that view's.
  Resizer(const haarness_shape& image, std::span<const Rows> targets, Uploader& upload);

  Launch launch(const View& image, const View& result) const;

 private:
  size_t tile_count_ = 0;
  Memory tiles_;
  Memory taps_;
};

}  // namespace haarness::gpu
