// A cascade, restated in 16-bit integers as a filter: it never fails a window that the cascade
// passes. Each tree adds a gain, which is its leaf less its lowest one, rounded up; where rounding
// leaves a comparison in doubt, the higher gain is taken. The few windows that come through are
// then decided exactly.
#pragma once

#include <haarness/ops.h>

#include <array>
#include <cstdint>
#include <vector>

#include "detect/layout.hpp"
#include "detect/narrow_feature.hpp"

namespace haarness::cpu {

// A window's contrast is its standard deviation in these units, rounded: at most 32,000. OpenCV
// refuses a deviation of 10 or less, so the rounding is at most 2e-4 of any contrast that counts.
inline constexpr double contrast_per_level = 32000 / 127.5;
inline constexpr int least_contrast = 2505;
// Covers that rounding, the f32 arithmetic behind a contrast (4e-5), and the cascade's own.
inline constexpr double contrast_margin = 3e-4;

// A 16-bit constant, stored twice, since a vector is filled from 32 bits by a plain load.
struct Twice {
  uint32_t bits = 0;

  Twice() = default;
  explicit Twice(int value) : bits((value & 0xFFFFU) * 0x10001U) {}
  int value() const { return static_cast<int16_t>(bits); }
};

// Adds `gain` where the feature is above the high half of contrast * threshold.
//
// A wide feature is `multiplier` plus the stage's boxes from corners[0] up to corners[1]. That is
// never less than its true value, scaled.
struct HaarStump {
  std::array<uint32_t, 9> corners{};
  Twice multiplier{}, threshold{}, gain{};
};

// The high half of (its sum - 32768) * weight.
struct WeightedBox {
  std::array<int, 4> corners;
  Twice weight;
};

// Adds `gain` where the code is in the subset.
struct LbpStump {
  uint32_t top = 0;                  // the offset of the top-left corner
  std::array<int32_t, 4> columns{};  // from there
  uint32_t cell_stride = 0;          // from a corner to the one below
  int cell_height = 0;
  std::array<uint32_t, 8> subset{};
  Twice gain;
};

// A split of any other tree. Its gain is the highest among the sides that it may go to. A tree's
// splits are stored last to first, so a side's gain is known by the time it is needed.
struct Branch {
  struct Side {
    int index = 0;  // of a split in the tree, or 0 for a leaf
    Twice gain;     // of a leaf
    Twice threshold;
  };

  const haarness_split* lbp = nullptr;  // an LBP split is decided exactly
  int index = 0;
  Form form = Form::wide;
  HaarStump feature;
  Twice excess;  // the most by which the feature is overstated
  Side left, right;
};

struct FilterStage {
  std::array<std::vector<HaarStump>, 4> haar;  // by Form
  std::vector<WeightedBox> boxes;
  std::vector<LbpStump> lbp;
  std::vector<Branch> branches;
  Twice highest_failing;
  // With fewer live windows, a vector hands them on to be packed before this stage.
  int least_live = 0;
};

// What the steps of a search cost for one vector, in cycles or any other unit.
struct FilterCosts {
  int lanes;
  double load;  // of a table entry in this layout
  double packed_load;
  double packing;
};

struct Filter {
  Layout layout;
  std::vector<std::array<int, 4>> inner_boxes;  // Haar: the part that contrast is measured on
  std::vector<FilterStage> stages;
  bool first_stage_is_exact = false;  // it fails every window that the cascade's does
};

inline haarness_rect inner_rect(const haarness_cascade& cascade) {
  return {1, 1, cascade.window_width - 2, cascade.window_height - 2, 1};
}

Filter make_filter(const haarness_cascade& cascade, const Layout& layout, const FilterCosts& costs);

}  // namespace haarness::cpu
