#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>

namespace haarness {

// The same seed gives the same draws with every standard library.
class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  uint64_t bits() { return engine_(); }
  // Bounds included.
  int integer(int least, int most) { return least + static_cast<int>(bits() % (most - least + 1)); }
  double real(double least, double most) {
    return least + (most - least) * 0x1p-53 * static_cast<double>(bits() >> 11U);
  }
  bool one_in(int count) { return integer(1, count) == 1; }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[bits() % choices.size()];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace haarness
