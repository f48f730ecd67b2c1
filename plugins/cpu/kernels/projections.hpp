// Row sums and column sums, in one pass.
#pragma once

#include <memory>

#include "kernels/accumulators.hpp"
#include "kernels/blocks.hpp"

namespace haarness::cpu {

template <class T>
sdk::Sum<T> sum_of_row(const T* row, int width) {
  sdk::Sum<T> total = 0;
  for_each_step<most_accumulated * lanes<T>>(width, [&](int first, int length) {
    SumOf<T> sum;
    for_each_step<lanes<T>>(length,
                            [&](int x, auto count) { sum.add(load(row + first + x, count)); });
    total += sum.total();
  });
  return total;
}

// One band's column sums. The latest rows are kept in lanes of twice an element's width.
template <class T>
class ColumnSums {
 public:
  static constexpr int rows_at_once = 8;

  explicit ColumnSums(int width) : recent_(width), settled_(is_narrow ? width : 0) {}

  template <int rows>
  void add(const sdk::Plane<const T>& image, int y) {
    if (is_narrow && recent_rows_ + rows > 256) settle();
    recent_rows_ += rows;
    std::array<const T*, rows> row;
    unrolled<rows>([&](int i) { row[i] = image[y + i]; });
    Recent* __restrict sums = recent_.data();
    for (int x = 0, width = image.width; x < width; ++x) {
      Recent sum = sums[x];
      unrolled<rows>([&](int i) { sum += row[i][x]; });
      sums[x] = sum;
    }
  }

  // Adds the sums to `totals`, and starts again from 0.
  void move_to(sdk::Sum<T>* totals) {
    for (size_t x = 0; x < recent_.size(); ++x) totals[x] += std::exchange(recent_[x], 0);
    for (size_t x = 0; x < settled_.size(); ++x) totals[x] += std::exchange(settled_[x], 0);
    recent_rows_ = 0;
  }

 private:
  static constexpr bool is_narrow = sizeof(T) < 4;
  using Recent = std::conditional_t<sizeof(T) == 1, uint16_t,
                                    std::conditional_t<sizeof(T) == 2, uint32_t, sdk::Sum<T>>>;

  void settle() {
    for (size_t x = 0; x < settled_.size(); ++x) settled_[x] += std::exchange(recent_[x], 0);
    recent_rows_ = 0;
  }

  AlignedVector<Recent> recent_;
  AlignedVector<sdk::Sum<T>> settled_;
  int recent_rows_ = 0;
};

template <class T>
void plan_projections(const sdk::Node& node, Schedule& schedule) {
  const size_t bands = node.output(1) == HAARNESS_ABSENT ? 0 : schedule.bands(node.input()).size();
  const auto columns = std::make_shared<std::vector<ColumnSums<T>>>(
      bands, ColumnSums<T>(bands ? node.input_shape().width : 0));
  sdk::HostValues& values = schedule.values();
  schedule.add_row_pass(node.input(), [=, &values](const Chunk& chunk) {
    const auto image = values.plane<const T>(node.input());
    const auto row_sums = values.plane<sdk::Sum<T>>(node.output(0));
    constexpr int group = ColumnSums<T>::rows_at_once;
    for_each_step<group>(chunk.rows.end - chunk.rows.begin, [&](int first, int count) {
      const int top = chunk.rows.begin + first;
      if (bands > 0 && count == group) (*columns)[chunk.band].template add<group>(image, top);
      for (int y = top; y < top + count; ++y) {
        if (bands > 0 && count < group) (*columns)[chunk.band].template add<1>(image, y);
        if (row_sums) row_sums[0][y] = sum_of_row(image[y], image.width);
      }
    });
  });
  if (bands == 0) return;
  schedule.add_finish([=, &values] {
    const auto totals = values.plane<sdk::Sum<T>>(node.output(1));
    std::fill_n(totals[0], totals.width, 0);
    for (ColumnSums<T>& band : *columns) band.move_to(totals[0]);
  });
}

}  // namespace haarness::cpu
