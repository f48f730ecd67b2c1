// Runs the stages of a Filter on a vector of windows. Sums wrap on the way, and end in range.
#pragma once

#include "detect/filter.hpp"
#include "kernels/detect_exact.hpp"

namespace haarness::cpu {

HAARNESS_INLINE I16 splat(Twice value) { return as<I16>(I32(static_cast<int32_t>(value.bits))); }

// The windows' contrasts, given `squares` as for ExactCascade::normalize.
HAARNESS_INLINE I16 measure_contrast(const Windows& windows, const haarness_rect& inner,
                                     const int32_t* squares) {
  const int area = inner.width * inner.height;
  const F32 unit(static_cast<float>(contrast_per_level / area));
  const Pair<I32> sums = windows.sum(inner, false);
  const auto half = [&](int index) {
    const F32 sum = xsimd::to_float(sums[index] - I32(128 * area));
    const F32 variance =
        F32(static_cast<float>(area)) * xsimd::to_float(load(squares + index * lanes<int32_t>)) -
        sum * sum;
    // The root of a variance that rounded below 0 is NaN, which becomes the lowest integer.
    return xsimd::nearbyint_as_int(xsimd::sqrt(variance) * unit);
  };
  return narrow(half(0), half(1));
}

template <Form form>
HAARNESS_INLINE I16 narrow_value(const int16_t* origin, const HaarStump& stump) {
  const auto c = [&](int corner) { return load(origin + stump.corners[corner]); };
  if constexpr (form == Form::edge) {
    const I16 middle = c(4) - c(5);
    return (c(0) + c(1) - c(2) - c(3)) + (middle + middle);
  } else if constexpr (form == Form::line) {
    return (c(0) + c(1) - c(2) - c(3)) +
           multiply_low(c(4) + c(5) - c(6) - c(7), splat(stump.multiplier));
  } else {
    const I16 centre = c(8);
    const I16 inner = centre + centre - c(4) - c(5) - c(6) - c(7);
    return multiply_low((c(0) + c(1) + c(2) + c(3)) + (inner + inner), splat(stump.multiplier));
  }
}

template <Form form>
HAARNESS_INLINE I16 add_haar_gains(I16 sum, const int16_t* origin, I16 contrast,
                                   const FilterStage& stage) {
  for (const HaarStump& stump : stage.haar[static_cast<int>(form)]) {
    const I16 limit = multiply_high(contrast, splat(stump.threshold));
    sum = add_where(narrow_value<form>(origin, stump) > limit, sum, splat(stump.gain));
  }
  return sum;
}

HAARNESS_INLINE I16 add_lbp_gains(I16 sum, const int16_t* origin, const FilterStage& stage) {
  for (const LbpStump& stump : stage.lbp) {
    // Each cell has one corner in an even row and column. Flipping its top bit flips the sum's, so
    // that unsigned sums can be compared as signed.
    std::array<std::array<I16, 3>, 4> strips;
    unrolled<4>([&](auto row) __attribute__((always_inline)) {
      const int16_t* entries = origin + stump.rows[row];
      const auto corner = [&](int column) {
        const I16 entry = load(entries + stump.columns[column]);
        return row % 2 == 0 && column % 2 == 0 ? entry ^ splat<int16_t>(-32768) : entry;
      };
      const I16 second = corner(1);
      const I16 third = corner(2);
      strips[row] = {second - corner(0), third - second, corner(3) - third};
    });
    const auto cell = [&](int index) {
      return strips[index / 3 + 1][index % 3] - strips[index / 3][index % 3];
    };
    const I16 centre = cell(4);
    I16 codes = splat<int16_t>(0);
    unrolled<8>([&](auto place) __attribute__((always_inline)) {
      constexpr int clockwise[] = {0, 1, 2, 5, 8, 7, 6, 3};
      codes = add_where(centre > cell(clockwise[place]), codes, splat<int16_t>(128 >> place));
    });
    sum = add_where(in_subset(codes, stump.subset.data()), sum, splat(stump.gain));
  }
  return sum;
}

class FilterRunner {
 public:
  FilterRunner(const haarness_cascade& cascade, int most_splits)
      : is_lbp_(cascade.kind == HAARNESS_LBP),
        contrast_per_norm_(static_cast<float>(
            contrast_per_level / (inner_rect(cascade).width * inner_rect(cascade).height))),
        gains_(most_splits, splat<int16_t>(0)) {}

  HAARNESS_INLINE Bits may_pass(const Windows& windows, I16 contrast, const FilterStage& stage) {
    I16 sum = splat<int16_t>(0);
    if (is_lbp_) {
      sum = add_lbp_gains(sum, windows.origin, stage);
    } else {
      sum = add_haar_gains<Form::edge>(sum, windows.origin, contrast, stage);
      sum = add_haar_gains<Form::line>(sum, windows.origin, contrast, stage);
      sum = add_haar_gains<Form::checker>(sum, windows.origin, contrast, stage);
    }
    if (!stage.branches.empty()) sum += branch_gains(windows, contrast, stage);
    return to_bits(sum > splat(stage.highest_failing));
  }

 private:
  struct Ways {
    Mask16 left, right;
  };

  HAARNESS_INLINE Ways wide_ways(const Windows& windows, I16 contrast, const Branch& branch) const {
    if (is_lbp_) {
      const Mask16 left = windows.lbp_goes_left(*branch.split);
      return {left, ~left};
    }
    const Pair<I32> halves = widen(contrast);
    const F32 unit(contrast_per_norm_);
    const Pair<F32> value = windows.haar_value(
        *branch.split, {unit / xsimd::to_float(halves[0]), unit / xsimd::to_float(halves[1])});
    return {less(value, F32(branch.left.wide_threshold)),
            ~less(value, F32(branch.right.wide_threshold))};
  }

  HAARNESS_INLINE Ways ways(const Windows& windows, I16 contrast, const Branch& branch) const {
    I16 value;
    switch (branch.form) {
      case Form::edge:
        value = narrow_value<Form::edge>(windows.origin, branch.feature);
        break;
      case Form::line:
        value = narrow_value<Form::line>(windows.origin, branch.feature);
        break;
      case Form::checker:
        value = narrow_value<Form::checker>(windows.origin, branch.feature);
        break;
      default:
        return wide_ways(windows, contrast, branch);
    }
    return {splat<int16_t>(0) - value > multiply_high(contrast, splat(branch.left.threshold)),
            value > multiply_high(contrast, splat(branch.right.threshold))};
  }

  I16 branch_gains(const Windows& windows, I16 contrast, const FilterStage& stage) {
    I16 sum = splat<int16_t>(0);
    I16* gains = gains_.data();
    for (const Branch& branch : stage.branches) {
      const auto side_gain = [&](Mask16 taken, const Branch::Side& side) {
        return add_where(taken, splat<int16_t>(0), gains[side.index] + splat(side.gain));
      };
      const auto [left, right] = ways(windows, contrast, branch);
      const I16 gain = xsimd::max(side_gain(left, branch.left), side_gain(right, branch.right));
      if (branch.index == 0) {
        sum += gain;
      } else {
        gains[branch.index] = gain;
      }
    }
    return sum;
  }

  bool is_lbp_;
  float contrast_per_norm_;
  std::vector<I16> gains_;  // for each split of a tree; the first stays 0, for leaves
};

}  // namespace haarness::cpu
