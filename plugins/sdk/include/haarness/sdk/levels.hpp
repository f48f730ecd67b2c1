// Turning a source's samples into full-range 8-bit gray.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

namespace haarness::sdk {

// Maps black..white to 0..255 with one rounding, halves up, and clips what lies outside.
class Levels {
 public:
  // 0 <= black < white < 65536.
  Levels(int black, int white) : black_(black), white_(white), table_(white + 1) {
    const int span = white - black;
    for (int level = 0; level <= span; ++level) {
      table_[black + level] = static_cast<uint8_t>((2 * 255 * level + span) / (2 * span));
    }
  }
  static Levels full(int bits) { return {0, (1 << bits) - 1}; }
  // Video's 16..235, for 8 bits or more.
  static Levels limited(int bits) { return {16 << (bits - 8), 235 << (bits - 8)}; }

  void convert(const uint8_t* __restrict samples, uint8_t* __restrict gray, int count) const {
    if (black_ == 0 && white_ == 255) {
      std::memcpy(gray, samples, count);
    } else if (black_ == 16 && white_ == 235) {
      // The table's values, in a form that vectorises: 255 / 219 is 85 / 73, which fits 16 bits.
      for (int x = 0; x < count; ++x) {
        const uint8_t level = std::clamp<uint8_t>(samples[x], 16, 235) - 16;
        gray[x] = static_cast<uint8_t>(static_cast<uint16_t>(level * 85 + 36) / 73);
      }
    } else {
      look_up(samples, gray, count);
    }
  }
  void convert(const uint16_t* samples, uint8_t* gray, int count) const {
    look_up(samples, gray, count);
  }

 private:
  template <class Sample>
  void look_up(const Sample* samples, uint8_t* __restrict gray, int count) const {
    for (int x = 0; x < count; ++x) gray[x] = table_[std::min<int>(samples[x], white_)];
  }

  int black_;
  int white_;
  std::vector<uint8_t> table_;
};

}  // namespace haarness::sdk
