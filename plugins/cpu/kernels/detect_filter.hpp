// Runs the stages of a Filter on a vector of windows. Sums wrap on the way, and end in range.
#pragma once

#include <span>

#include "detect/filter.hpp"
#include "kernels/detect_exact.hpp"
#include "kernels/detect_lbp.hpp"

namespace haarness::cpu {

// A vector of windows on its way through the filter.
struct Candidates {
  int32_t origin;  // of the first, as an offset into both arrays of a Source
  Bits live;
};

struct Source {
  const Layout& layout;
  const int16_t* entries;
  const int16_t* contrasts;  // null for LBP
};

// The contrasts of windows, given `squares` as for ExactCascade::normalize.
class ContrastMeter {
 public:
  ContrastMeter(const haarness_cascade& cascade, const Filter& filter)
      : boxes_(filter.inner_boxes),
        area_(inner_rect(cascade).width * inner_rect(cascade).height),
        unit_(static_cast<float>(contrast_per_level / area_)) {}

  HAARNESS_INLINE I16 operator()(const int16_t* origin, const int32_t* squares) const {
    Pair<I32> sums{I32(-128 * area_), I32(-128 * area_)};
    for (const std::array<int, 4>& corners : boxes_) {
      const Pair<I32> part = widen(box_sum(origin, corners));
      sums = {sums[0] + part[0], sums[1] + part[1]};
    }
    const auto half = [&](int index) {
      const F32 sum = xsimd::to_float(sums[index]);
      const F32 square_sum = xsimd::to_float(load(squares + index * lanes<int32_t>));
      const F32 variance = F32(static_cast<float>(area_)) * square_sum - sum * sum;
      // The root of a variance that rounded below 0 is NaN, which becomes the lowest integer.
      return xsimd::nearbyint_as_int(xsimd::sqrt(variance) * F32(unit_));
    };
    return narrow(half(0), half(1));
  }

 private:
  std::span<const std::array<int, 4>> boxes_;
  int area_;
  float unit_;
};

// Loads are what limits the filter, so offsets are read two at a time.
template <size_t count>
HAARNESS_INLINE size_t offset_at(const std::array<uint32_t, count>& offsets, size_t index) {
  if (index + 1 == count && count % 2 != 0) return offsets[index];
  uint64_t two = 0;
  std::memcpy(&two, &offsets[index / 2 * 2], sizeof two);
  return index % 2 == 0 ? static_cast<uint32_t>(two) : two >> 32U;
}

template <Form form>
HAARNESS_INLINE I16 haar_value(const int16_t* origin, const HaarStump& stump,
                               const FilterStage& stage) {
  const auto c = [&](int corner) { return load(origin + offset_at(stump.corners, corner)); };
  if constexpr (form == Form::edge) {
    const I16 middle = c(4) - c(5);
    return (c(0) + c(1) - c(2) - c(3)) + (middle + middle);
  } else if constexpr (form == Form::line) {
    return (c(0) + c(1) - c(2) - c(3)) +
           multiply_low(c(4) + c(5) - c(6) - c(7), splat(stump.multiplier));
  } else if constexpr (form == Form::checker) {
    const I16 centre = c(8);
    const I16 inner = centre + centre - c(4) - c(5) - c(6) - c(7);
    return multiply_low((c(0) + c(1) + c(2) + c(3)) + (inner + inner), splat(stump.multiplier));
  } else {
    I16 value = splat(stump.multiplier);
    for (size_t index = stump.corners[0]; index != stump.corners[1]; ++index) {
      const WeightedBox& box = stage.boxes[index];
      value +=
          multiply_high(box_sum(origin, box.corners) ^ splat<int16_t>(-32768), splat(box.weight));
    }
    return value;
  }
}

class FilterRunner {
 public:
  explicit FilterRunner(int most_splits)
      : gains_(static_cast<size_t>(most_splits) * most_at_once, splat<int16_t>(0)) {}

  // Takes out the windows that must fail the stage.
  void run(const FilterStage& stage, const Source& source, std::span<Candidates> all) {
    size_t i = 0;
    for (; i + most_at_once <= all.size(); i += most_at_once) {
      run_group<most_at_once>(stage, source, &all[i]);
    }
    for (; i < all.size(); ++i) run_group<1>(stage, source, &all[i]);
  }

 private:
  // Running several vectors together shares the loads of each stump's own numbers.
  static constexpr int most_at_once = 4;

  struct Lanes {
    const int16_t* origin;
    I16 contrast;
  };

  template <int count>
  void run_group(const FilterStage& stage, const Source& source, Candidates* candidates) {
    std::array<Lanes, count> group;
    std::array<I16, count> sums;
    unrolled<count>([&](int i) HAARNESS_INLINED {
      group[i] = {
          source.entries + candidates[i].origin,
          source.contrasts ? load(source.contrasts + candidates[i].origin) : splat<int16_t>(0)};
      sums[i] = splat<int16_t>(0);
    });
    unrolled<4>([&](auto form) HAARNESS_INLINED {
      for (const HaarStump& stump : stage.haar[form]) {
        unrolled<count>([&](int i) HAARNESS_INLINED {
          const I16 value = haar_value<Form{form()}>(group[i].origin, stump, stage);
          const I16 limit = multiply_high(group[i].contrast, splat(stump.threshold));
          sums[i] = add_where(value > limit, sums[i], splat(stump.gain));
        });
      }
    });
    for (const LbpStump& stump : stage.lbp) {
      unrolled<count>(
          [&](int i) HAARNESS_INLINED { sums[i] = add_lbp_gain(sums[i], group[i].origin, stump); });
    }
    for (const Branch& branch : stage.branches)
      add_branch<count>(branch, stage, source.layout, group, sums);
    unrolled<count>(
        [&](int i) { candidates[i].live &= to_bits(sums[i] > splat(stage.highest_failing)); });
  }

  template <int count>
  HAARNESS_INLINE void add_branch(const Branch& branch, const FilterStage& stage,
                                  const Layout& layout, const std::array<Lanes, count>& group,
                                  std::array<I16, count>& sums) {
    std::array<I16, count> gains;
    const auto settle = [&](int i, Mask16 left, Mask16 right) HAARNESS_INLINED {
      const auto gain = [&](Mask16 taken, const Branch::Side& side) {
        return add_where(taken, splat<int16_t>(0),
                         gains_[side.index * most_at_once + i] + splat(side.gain));
      };
      gains[i] = xsimd::max(gain(left, branch.left), gain(right, branch.right));
    };
    const auto compare = [&]<Form form>() HAARNESS_INLINED {
      unrolled<count>([&](int i) HAARNESS_INLINED {
        const I16 value = haar_value<form>(group[i].origin, branch.feature, stage);
        const auto limit = [&](const Branch::Side& side) {
          return multiply_high(group[i].contrast, splat(side.threshold));
        };
        settle(i, splat(branch.excess) - value > limit(branch.left), value > limit(branch.right));
      });
    };
    if (branch.form == Form::edge) {
      compare.template operator()<Form::edge>();
    } else if (branch.form == Form::line) {
      compare.template operator()<Form::line>();
    } else if (branch.form == Form::checker) {
      compare.template operator()<Form::checker>();
    } else if (branch.lbp == nullptr) {
      compare.template operator()<Form::wide>();
    } else {
      unrolled<count>([&](int i) {
        const Mask16 left = Windows{group[i].origin, layout}.lbp_goes_left(*branch.lbp);
        settle(i, left, ~left);
      });
    }
    if (branch.index == 0) {
      unrolled<count>([&](int i) { sums[i] += gains[i]; });
    } else {
      unrolled<count>([&](int i) { gains_[branch.index * most_at_once + i] = gains[i]; });
    }
  }

  std::vector<I16> gains_;  // for each split of a tree; the first's stay 0, for leaves
};

}  // namespace haarness::cpu
