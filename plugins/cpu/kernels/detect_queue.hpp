#pragma once

#include <vector>

#include "kernels/detect_exact.hpp"

namespace haarness::cpu {

// Windows, each known by its origin's offset in the tables. The newest leave first, since their
// entries are the likeliest to be in the cache.
class WindowQueue {
 public:
  int size() const { return size_; }

  HAARNESS_INLINE void push(const Pair<I32>& origins, Bits chosen) {
    if (size_ + window_lanes > std::ssize(origins_)) origins_.resize(2 * size_ + window_lanes);
    int32_t* end = store_chosen(&origins_[size_], origins[0], chosen & first_lanes(lanes<int32_t>));
    size_ = store_chosen(end, origins[1], chosen >> lanes<int32_t>) - origins_.data();
  }

  // Returns how many there were.
  int pop(int32_t* origins, int most) {
    const int count = std::min(most, size_);
    size_ -= count;
    std::copy_n(origins_.begin() + size_, count, origins);
    return count;
  }

 private:
  std::vector<int32_t> origins_;
  int size_ = 0;
};

}  // namespace haarness::cpu
