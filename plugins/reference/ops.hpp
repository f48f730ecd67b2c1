// The ops in plain scalar code. They are the specification, so they share nothing with the tuned
// backends and put clarity before speed.
#pragma once

#include <haarness/ops.h>
#include <haarness/sdk/arrays.hpp>

#include <array>
#include <cstdint>
#include <vector>

namespace haarness::reference {

using Image = sdk::Plane<const uint8_t>;

// Rows that the op owns.
template <class T>
class Grid {
 public:
  Grid(int width, int height)
      : shape_{0, width, height}, elements_(static_cast<size_t>(width) * height) {}

  T* operator[](int y) { return &elements_[static_cast<size_t>(y) * shape_.width]; }
  const T* operator[](int y) const { return &elements_[static_cast<size_t>(y) * shape_.width]; }
  template <class Element = T>
  sdk::Plane<Element> plane() {
    return {shape_, {HAARNESS_HOST, elements_.data(), 0, shape_.width * sizeof(T)}};
  }

 private:
  haarness_shape shape_;
  std::vector<T> elements_;
};

// `table` is one of HAARNESS_TABLE_*.
Grid<int64_t> integral(const Image& image, int table);
std::array<int32_t, 256> histogram(const Image& image);
void equalize(const Image& image, const sdk::Plane<uint8_t>& result);
std::array<int64_t, HAARNESS_STAT_COUNT> stats(const Image& image);
void resize(const Image& image, const sdk::Plane<uint8_t>& result);
std::vector<haarness_hit> detect(const Image& image, const haarness_detect_params& params);

}  // namespace haarness::reference
