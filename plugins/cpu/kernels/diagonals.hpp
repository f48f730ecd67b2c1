#pragma once

#include <span>

#include "simd/simd.hpp"

namespace haarness::cpu {

// Makes a tilted table, row by row, from the rows' prefix sums R (R(x) adds the pixels left of x).
//
// A row's share of a triangle is R at the triangle's right edge less R at its left one. So the
// table is the sum of R along the rising diagonal through an entry, less that along the falling
// one. Each diagonal keeps its place in an array, and the rows slide over them.
template <class T>
class Diagonals {
 public:
  Diagonals(int width, int rows)
      : width_(width),
        rows_(rows),
        rising_(static_cast<size_t>(width) + rows + 2 * lanes<T>),
        falling_(rising_.size()) {}

  void clear() {
    std::ranges::fill(rising_, 0);
    std::ranges::fill(falling_, 0);
    y_ = 0;
  }

  // Starts a table that is no wider than the first.
  void restart(int width) {
    width_ = width;
    clear();
  }

  // Takes R(-1) = R(0) = 0, R(1), ... R(width), and readable padding of a vector. Calls
  // emit(x, count, entries) for the table's next row, of width + 1 entries; `head` is as for
  // for_each_step.
  template <class Emit>
  void add_row(const T* prefix, int head, const Emit& emit) {
    ++y_;
    T* rising = &rising_[y_];
    T* falling = &falling_[rows_ - y_];
    // The diagonal that enters on the right has had whole rows so far, like its neighbour.
    rising[width_] = rising[width_ - 1];
    for_each_step<lanes<T>>(width_ + 1, head, [&](int x, auto count) {
      const Vector<T> right = load(rising + x) + load(prefix + x);
      const Vector<T> left = load(falling + x) + load(prefix + x - 1);
      store(rising + x, count, right);
      store(falling + x, count, left);
      emit(x, count, right - left);
    });
  }

  // Each band of an image can be added on its own first, from a clear start. Given those, in
  // order, this makes each band start from all the rows above it.
  static void chain(std::span<Diagonals> bands) {
    const int width = bands[0].width_;
    std::vector<T> rising(width + 1);
    std::vector<T> falling(width + 1);
    for (Diagonals& band : bands) {
      std::vector<T> next_rising(band.rising_.begin() + band.rows_,
                                 band.rising_.begin() + band.rows_ + width + 1);
      std::vector<T> next_falling(band.falling_.begin(), band.falling_.begin() + width + 1);
      for (int x = 0; x <= width; ++x) {
        next_rising[x] += rising[x + std::min(band.rows_, width - x)];
        if (x >= band.rows_) next_falling[x] += falling[x - band.rows_];
      }
      band.clear();
      std::ranges::copy(std::exchange(rising, next_rising), band.rising_.begin());
      std::ranges::copy(std::exchange(falling, next_falling), band.falling_.begin() + band.rows_);
    }
  }

 private:
  int width_, rows_;
  int y_ = 0;
  AlignedVector<T> rising_, falling_;
};

}  // namespace haarness::cpu
