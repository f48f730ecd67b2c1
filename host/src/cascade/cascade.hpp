#pragma once

#include <haarness/ops.h>

#include <vector>

#include "core/array.hpp"

namespace haarness {

// A checked cascade. It never changes, so threads and plans can share it.
class Cascade {
 public:
  struct Tree {
    std::vector<haarness_split> splits;
    std::vector<float> leaves;
  };
  struct Stage {
    std::vector<Tree> trees;
    float threshold = 0;  // as a file states it
  };

  // `kind` is HAARNESS_HAAR or HAARNESS_LBP. Throws a usage error, which names the stage and the
  // tree, unless the cascade keeps every promise of haarness/ops.h.
  Cascade(int kind, Size window, const std::vector<Stage>& stages);
  Cascade(const Cascade&) = delete;
  Cascade& operator=(const Cascade&) = delete;

  // The constructor's checks, for a reader that can say where in its file the fault lies.
  static void check_window(Size window);
  static void check_feature(int kind, Size window, const haarness_split& split);
  static void check_links(const Tree& tree);

  Size window() const { return {view_.window_width, view_.window_height}; }
  const haarness_cascade& view() const { return view_; }

 private:
  std::vector<haarness_stage> stages_;
  std::vector<haarness_tree> trees_;
  std::vector<haarness_split> splits_;
  std::vector<float> leaves_;
  haarness_cascade view_{};
};

}  // namespace haarness
