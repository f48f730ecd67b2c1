// The cascade as it is defined, for a vector of windows. Rectangles are cut into boxes whose sums
// fit the tables' 16 bits; from there on, every operation is the one that OpenCV does.
#pragma once

#include <haarness/sdk/graph.hpp>

#include <cmath>
#include <vector>

#include "detect/filter.hpp"
#include "simd/simd.hpp"

namespace haarness::cpu {

inline constexpr int window_lanes = lanes<int16_t>;

constexpr Bits first_lanes(int count) { return count >= 32 ? ~Bits{0} : (Bits{1} << count) - 1; }

HAARNESS_INLINE I16 box_sum(const int16_t* origin, const std::array<int, 4>& corners) {
  return load(origin + corners[0]) - load(origin + corners[1]) - load(origin + corners[2]) +
         load(origin + corners[3]);
}

// The tables, seen from the first of a vector of windows.
struct Windows {
  const int16_t* origin;
  const Layout& layout;

  HAARNESS_INLINE Pair<I32> sum(const haarness_rect& rect, bool tilted) const {
    Pair<I32> total{I32(0), I32(0)};
    for_each_box(rect, tilted, [&](const haarness_rect& box) HAARNESS_INLINED {
      const Pair<I32> part = widen(box_sum(origin, layout.corners(box, tilted)));
      total = {total[0] + part[0], total[1] + part[1]};
    });
    return total;
  }

  HAARNESS_INLINE Pair<F32> haar_value(const haarness_split& split, const Pair<F32>& norm) const {
    Pair<F32> value{F32(0.F), F32(0.F)};
    for (const haarness_rect& rect : sdk::rects_of(split)) {
      const Pair<I32> sums = sum(rect, split.tilted != 0);
      value = {value[0] + F32(rect.weight) * xsimd::to_float(sums[0]),
               value[1] + F32(rect.weight) * xsimd::to_float(sums[1])};
    }
    return {value[0] * norm[0], value[1] * norm[1]};
  }

  Mask16 lbp_goes_left(const haarness_split& split) const {
    const haarness_rect& first = split.rects[0];
    const auto cell = [&](int index) {
      return sum({first.x + index % 3 * first.width, first.y + index / 3 * first.height,
                  first.width, first.height, 1},
                 false);
    };
    const Pair<I32> centre = cell(4);
    I16 codes = splat<int16_t>(0);
    for (const int clockwise : {0, 1, 2, 5, 8, 7, 6, 3}) {
      const Pair<I32> sums = cell(clockwise);
      const Mask16 reaches = narrow(sums[0] - centre[0], sums[1] - centre[1]) > splat<int16_t>(-1);
      codes = add_where(reaches, codes + codes, splat<int16_t>(1));
    }
    return in_subset(codes, split.subset);
  }
};

class ExactCascade {
 public:
  template <class T>
  using PerLane = std::array<T, window_lanes>;

  ExactCascade(const haarness_cascade& cascade, int most_splits)
      : cascade_(cascade), reached_(most_splits) {}

  // Call this before `passes`. `squares` adds (pixel - 128)^2 over each window's inner rectangle.
  // Returns the windows that have contrast enough.
  Bits normalize(const Windows& windows, const int32_t* squares) {
    if (cascade_.kind == HAARNESS_LBP) return first_lanes(window_lanes);
    const haarness_rect inner = inner_rect(cascade_);
    const double area = inner.width * inner.height;
    const auto sums = std::bit_cast<PerLane<int32_t>>(windows.sum(inner, false));
    PerLane<float> norms;
    Bits accepted = 0;
    for (int lane = 0; lane < window_lanes; ++lane) {
      // Moving the pixels' origin changes no variance, and all of this is exact in f64.
      const double sum = sums[lane] - 128 * area;
      const double variance = area * squares[lane] - sum * sum;
      norms[lane] = variance > 0 ? static_cast<float>(1 / std::sqrt(variance)) : 1;
      accepted |= (area * norms[lane] < 0.1 ? 1U : 0U) << lane;
    }
    norm_ = {load(norms.data()), load(norms.data() + lanes<float>)};
    return accepted;
  }

  Bits passes(const Windows& windows, const haarness_stage& stage) {
    constexpr int parts = window_lanes / lanes<double>;
    std::array<F64, parts> sums;
    sums.fill(F64(0.0));
    for (const haarness_tree& tree : sdk::trees_of(cascade_, stage)) {
      const auto follow = [&](int child, Bits taken) HAARNESS_INLINED {
        if (child > 0) {
          reached_[child] |= taken;
          return;
        }
        const F64 leaf(cascade_.leaves[tree.first_leaf - child]);
        unrolled<parts>([&](int part) {
          sums[part] = add_where(taken >> (part * lanes<double>), sums[part], leaf);
        });
      };
      reached_[0] = ~Bits{0};
      for (int index = 0; index < tree.split_count; ++index) {
        const haarness_split& split = cascade_.splits[tree.first_split + index];
        const Bits here = std::exchange(reached_[index], 0);
        const Bits left =
            to_bits(cascade_.kind == HAARNESS_LBP
                        ? windows.lbp_goes_left(split)
                        : less(windows.haar_value(split, norm_), F32(split.threshold)));
        follow(split.left, here & left);
        follow(split.right, here & ~left);
      }
    }
    sums_ = std::bit_cast<PerLane<double>>(sums);
    Bits passed = 0;
    for (int lane = 0; lane < window_lanes; ++lane) {
      passed |= (sums_[lane] < stage.threshold ? 0U : 1U) << lane;
    }
    return passed;
  }

  // Of the stage that ran last.
  double sum(int lane) const { return sums_[lane]; }

 private:
  const haarness_cascade& cascade_;
  std::vector<Bits> reached_;  // for each split of a tree; all 0 between trees
  Pair<F32> norm_{};
  PerLane<double> sums_{};
};

}  // namespace haarness::cpu
