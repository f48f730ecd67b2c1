#include <haarness/sdk/graph.hpp>

#include <cmath>

#include "ops.hpp"

namespace haarness::reference {
namespace {

struct Tables {
  Grid<int64_t> sum, squares, tilted;
};

// The cascade's view of one place in a level.
class Window {
 public:
  Window(const haarness_cascade& cascade, const Tables& tables, int x, int y)
      : cascade_(cascade), tables_(tables), x_(x), y_(y) {}

  // Measures the contrast that Haar features are divided by. False if there is too little.
  bool normalize() {
    if (cascade_.kind == HAARNESS_LBP) return true;
    const haarness_rect inner{1, 1, cascade_.window_width - 2, cascade_.window_height - 2, 1};
    const double area = inner.width * inner.height;
    const auto sum = static_cast<double>(box(tables_.sum, inner));
    const double variance = area * static_cast<double>(box(tables_.squares, inner)) - sum * sum;
    if (variance <= 0) return false;
    norm_ = static_cast<float>(1 / std::sqrt(variance));
    return area * norm_ < 0.1;
  }

  double stage_sum(const haarness_stage& stage) const {
    double sum = 0;
    for (const haarness_tree& tree : sdk::trees_of(cascade_, stage)) {
      int index = 0;
      do {
        const haarness_split& split = cascade_.splits[tree.first_split + index];
        const bool left = cascade_.kind == HAARNESS_LBP ? lbp_in_subset(split)
                                                        : haar_value(split) < split.threshold;
        index = left ? split.left : split.right;
      } while (index > 0);
      sum += cascade_.leaves[tree.first_leaf - index];
    }
    return sum;
  }

 private:
  int64_t box(const Grid<int64_t>& table, const haarness_rect& rect) const {
    return rect_sum(table, x_, y_, rect, false);
  }

  float haar_value(const haarness_split& split) const {
    float value = 0;
    for (const haarness_rect& rect : sdk::rects_of(split)) {
      const int64_t sum =
          split.tilted ? rect_sum(tables_.tilted, x_, y_, rect, true) : box(tables_.sum, rect);
      value += rect.weight * static_cast<float>(sum);
    }
    return value * norm_;
  }

  bool lbp_in_subset(const haarness_split& split) const {
    const haarness_rect& first = split.rects[0];
    const auto cell = [&](int column, int row) {
      return box(tables_.sum, {first.x + column * first.width, first.y + row * first.height,
                               first.width, first.height, 1});
    };
    constexpr int clockwise[8][2] = {{0, 0}, {1, 0}, {2, 0}, {2, 1},
                                     {2, 2}, {1, 2}, {0, 2}, {0, 1}};
    const int64_t centre = cell(1, 1);
    unsigned code = 0;
    for (const auto& [column, row] : clockwise) {
      code = 2 * code + (cell(column, row) >= centre ? 1 : 0);
    }
    return (split.subset[code / 32] >> (code % 32) & 1U) != 0;
  }

  const haarness_cascade& cascade_;
  const Tables& tables_;
  int x_, y_;
  float norm_ = 0;
};

Tables make_tables(const Image& image, const haarness_cascade& cascade,
                   const haarness_level& level) {
  Grid<uint8_t> pixels(level.width, level.height);
  resize(image, pixels.plane());
  const auto table = [&](int kind, bool needed) {
    return needed ? integral(pixels.plane<const uint8_t>(), kind) : Grid<int64_t>(0, 0);
  };
  return {table(HAARNESS_TABLE_SUM, true),
          table(HAARNESS_TABLE_SQUARES, cascade.kind == HAARNESS_HAAR),
          table(HAARNESS_TABLE_TILTED, (cascade.facts & HAARNESS_HAS_TILTED) != 0)};
}

std::vector<haarness_hit> detect(const Image& image, const haarness_detect_params& params) {
  const haarness_cascade& cascade = *params.cascade;
  std::vector<haarness_hit> hits;
  for (int index = 0; index < params.level_count; ++index) {
    const haarness_level& level = params.levels[index];
    const Tables tables = make_tables(image, cascade, level);
    for (int y = 0; y < level.rows * level.step; y += level.step) {
      for (int x = 0; x < level.columns * level.step; x += level.step) {
        Window window(cascade, tables, x, y);
        if (!window.normalize()) continue;
        int passed = 0;
        double sum = 0;
        for (const haarness_stage& stage : sdk::stages_of(cascade)) {
          sum = window.stage_sum(stage);
          if (sum < stage.threshold) break;
          ++passed;
        }
        if (passed == cascade.stage_count) hits.push_back({index, x, y, 0, sum});
        // A window that fails the first stage takes its neighbour with it.
        if (passed == 0) x += level.step;
      }
    }
  }
  return hits;
}

}  // namespace

void run_detect(const Node& node, HostValues& values) {
  values.hits(node.output()) =
      detect(values.plane<const uint8_t>(node.input()), node.params<haarness_detect_params>());
}

}  // namespace haarness::reference
