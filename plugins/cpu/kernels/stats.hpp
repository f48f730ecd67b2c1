// One pass finds the sums and the extremes. It notes only the run in which an extreme first
// occurs; that run alone is searched for the position afterwards.
#pragma once

#include <memory>
#include <numeric>

#include "kernels/runs.hpp"
#include "simd/simd.hpp"

namespace haarness::cpu {

class BandStats {
 public:
  // Short enough for 32-bit sums of squares, and for a quick search.
  static constexpr int longest_run = 8192;

  void add(const uint8_t* pixels, int count, int index) {
    I64 sums = splat<int64_t>(0);
    I32 squares(0);
    U8 least = splat<uint8_t>(min_.level);
    U8 most = splat<uint8_t>(0);
    for_each_step<lanes<uint8_t>>(count, [&](int x, auto part) {
      const U8 v = load(pixels + x, part);
      const auto [even, odd] = split_bytes(v);
      sums += sum_octets(v);
      squares += multiply_add_pairs(even, even) + multiply_add_pairs(odd, odd);
      least = xsimd::min(least, load(pixels + x, part, uint8_t{255}));
      most = xsimd::max(most, v);
    });
    sums_ += sums;
    const Pair<I64> wide = widen(squares);
    squares_ += wide[0] + wide[1];

    if (min_.pixels == nullptr) min_ = max_ = {pixels[0], pixels, index};
    if (xsimd::any(least < splat<uint8_t>(min_.level))) {
      min_ = {std::ranges::min(lanes_of(least)), pixels, index};
    }
    if (xsimd::any(most > splat<uint8_t>(max_.level))) {
      max_ = {std::ranges::max(lanes_of(most)), pixels, index};
    }
  }

  // `later` covers rows below this one's.
  void merge(const BandStats& later) {
    sums_ += later.sums_;
    squares_ += later.squares_;
    if (later.min_.level < min_.level) min_ = later.min_;
    if (later.max_.level > max_.level) max_ = later.max_;
  }

  void write(int64_t* result) const {
    const auto total = [](I64 v) {
      const auto each = lanes_of(v);
      return std::reduce(each.begin(), each.end());
    };
    result[HAARNESS_STAT_SUM] = total(sums_);
    result[HAARNESS_STAT_SUM_SQUARES] = total(squares_);
    result[HAARNESS_STAT_MIN] = min_.level;
    result[HAARNESS_STAT_MAX] = max_.level;
    result[HAARNESS_STAT_MIN_AT] = min_.position();
    result[HAARNESS_STAT_MAX_AT] = max_.position();
  }

 private:
  struct Extreme {
    uint8_t level = 255;
    const uint8_t* pixels = nullptr;  // of the first run that has it
    int index = 0;

    int64_t position() const {
      return index + (static_cast<const uint8_t*>(rawmemchr(pixels, level)) - pixels);
    }
  };

  I64 sums_ = splat<int64_t>(0);
  I64 squares_ = splat<int64_t>(0);
  Extreme min_, max_;
};

inline void plan_stats(const sdk::Node& node, Schedule& schedule) {
  const auto bands = std::make_shared<std::vector<BandStats>>(schedule.bands(node.input()).size());
  sdk::HostValues& values = schedule.values();
  schedule.add_row_pass(node.input(), [=, &values](const Chunk& chunk) {
    BandStats stats = chunk.starts_band ? BandStats() : (*bands)[chunk.band];
    for_each_run(values.plane<const uint8_t>(node.input()), chunk.rows, BandStats::longest_run,
                 [&](const uint8_t* pixels, int count, int at) { stats.add(pixels, count, at); });
    (*bands)[chunk.band] = stats;
  });
  schedule.add_finish([=, &values] {
    BandStats& all = bands->front();
    for (const BandStats& band : std::span(*bands).subspan(1)) all.merge(band);
    all.write(values.plane<int64_t>(node.output())[0]);
  });
}

}  // namespace haarness::cpu
