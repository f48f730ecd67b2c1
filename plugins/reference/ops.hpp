// The ops in plain scalar code. They are the specification, so they share nothing with the tuned
// backends and put clarity before speed.
#pragma once

#include <haarness/ops.h>
#include <haarness/sdk/host_values.hpp>

#include <array>
#include <cstdint>
#include <vector>

namespace haarness::reference {

using sdk::HostValues;
using sdk::Node;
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

// `table` is one of HAARNESS_TABLE_*. T is uint8_t, uint16_t or float.
template <class T>
Grid<sdk::Sum<T>> integral(const sdk::Plane<const T>& image, int table);

// The sum over a rectangle, moved to (x, y).
template <class Table>
auto rect_sum(const Table& table, int x, int y, const haarness_rect& rect, bool tilted) {
  const auto at = [&](int dx, int dy) {
    const auto entry = table[y + rect.y + dy][x + rect.x + dx];
    return static_cast<sdk::Sum<decltype(entry)>>(entry);
  };
  const int w = rect.width;
  const int h = rect.height;
  return tilted ? at(0, 0) - at(w, w) - at(-h, h) + at(w - h, w + h)
                : at(0, 0) - at(w, 0) - at(0, h) + at(w, h);
}

void resize(const Image& image, const sdk::Plane<uint8_t>& result);

// Each of these computes one node of its op.
void run_integral(const Node& node, HostValues& values);
void run_box_sums(const Node& node, HostValues& values);
void run_feature(const Node& node, HostValues& values);
void run_histogram(const Node& node, HostValues& values);
void run_equalize(const Node& node, HostValues& values);
void run_clahe(const Node& node, HostValues& values);
void run_stats(const Node& node, HostValues& values);
void run_projections(const Node& node, HostValues& values);
void run_resize(const Node& node, HostValues& values);
void run_detect(const Node& node, HostValues& values);

}  // namespace haarness::reference
