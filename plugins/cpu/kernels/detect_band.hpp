// Searches one band. Neighbouring windows run the filter side by side, straight from the tables,
// while enough of them are alive. The rest wait in a queue for their next stage, until there are
// enough to fill a Patch; that runs in turn until it has thinned out. Those that outlast the filter
// are decided exactly.
#pragma once

#include <span>

#include "kernels/detect_filter.hpp"
#include "kernels/detect_patch.hpp"
#include "kernels/detect_tables.hpp"

namespace haarness::cpu {

// The filter in each layout.
struct Filters {
  std::array<Filter, 2> by_step;  // for steps of 1 and 2, where a level has that step
  Filter packed;
};

inline int most_splits(const haarness_cascade& cascade) {
  return std::ranges::max(std::span(cascade.trees, cascade.tree_count), {},
                          &haarness_tree::split_count)
      .split_count;
}

// One thread's workspace.
class alignas(64) BandSearcher {
 public:
  BandSearcher(const haarness_cascade& cascade, const Filters& filters, const BandLimits& limits)
      : cascade_(cascade),
        filters_(filters),
        tables_(cascade, limits),
        patch_(cascade),
        runner_(cascade, most_splits(cascade)),
        exact_(cascade, most_splits(cascade)),
        queues_(cascade.stage_count + 1) {}

  // Appends to `hits`.
  void search(const Image& image, const Resizer& resizer, const haarness_level& level,
              const Band& band, std::vector<haarness_hit>& hits) {
    tables_.build(image, resizer, level, band);
    dense_ = &filters_.by_step[level.step - 1];
    window_row_stride_ = level.step * dense_->layout.row_stride;
    passed_.clear();
    // Going down a column, each vector finds all but a few of its rows in the cache.
    for (int column = 0; column < level.columns; column += window_lanes) {
      filter_column(column, band.rows, first_lanes(level.columns - column));
      drain(window_lanes);
    }
    drain(1);
    drop_skipped();
    for (const Passed& window : passed_) {
      hits.push_back({band.level, window.origin % window_row_stride_ * level.step,
                      (band.first_row + window.origin / window_row_stride_) * level.step, 0,
                      window.score});
    }
  }

 private:
  template <class T>
  using PerLane = std::array<T, window_lanes>;

  // A window is known by its origin's offset in the tables.
  struct Waiting {
    int32_t origin;
    int16_t contrast;
  };
  struct Passed {
    int32_t origin;
    double score;
  };

  const int32_t* squares_at(int origin) const {
    return tables_.squares(origin % window_row_stride_, origin / window_row_stride_);
  }

  // Runs stages from `stage` on, while at least `least_live(next stage)` windows are alive, and
  // queues those that are left.
  template <class LeastLive, class OriginOf>
  HAARNESS_INLINE void run_filter(const Filter& filter, const int16_t* entries, I16 contrast,
                                  int stage, Bits live, const LeastLive& least_live,
                                  const OriginOf& origin_of) {
    const Windows windows{entries, filter.layout};
    const FilterStage* stages = filter.stages.data();
    do {
      live &= runner_.may_pass(windows, contrast, stages[stage]);
      if (live == 0) return;
    } while (++stage < cascade_.stage_count && std::popcount(live) >= least_live(stages[stage]));
    const PerLane<int16_t> contrasts = lanes_of(contrast);
    std::vector<Waiting>& queue = queues_[stage];
    for (; live != 0; live &= live - 1) {
      const int lane = std::countr_zero(live);
      queue.emplace_back(origin_of(lane), contrasts[lane]);
    }
  }

  void filter_column(int column, int rows, Bits present) {
    const haarness_rect inner = inner_rect(cascade_);
    for (int row = 0; row < rows; ++row) {
      const int origin = row * window_row_stride_ + column;
      const int16_t* entries = tables_.entries() + origin;
      Bits live = present;
      I16 contrast = splat<int16_t>(0);
      if (cascade_.kind == HAARNESS_HAAR) {
        contrast = measure_contrast({entries, dense_->layout}, inner, tables_.squares(column, row));
        live &= to_bits(contrast > splat<int16_t>(least_contrast - 1));
        if (live == 0) continue;
      }
      run_filter(
          *dense_, entries, contrast, 0, live,
          [](const FilterStage& next) { return next.least_live; },
          [origin](int lane) { return origin + lane; });
    }
  }

  // Runs every queue down to fewer than `least` windows.
  void drain(size_t least) {
    for (int stage = 0; stage <= cascade_.stage_count; ++stage) {
      while (queues_[stage].size() >= least) run_patch(stage);
    }
  }

  void run_patch(int stage) {
    PerLane<int32_t> origins{};
    PerLane<int16_t> contrasts{};
    // Spare lanes take windows from later queues, which will pass the stages between once more.
    int count = 0;
    for (int from = stage; from < std::max(cascade_.stage_count, stage + 1); ++from) {
      for (auto& queue = queues_[from]; count < window_lanes && !queue.empty(); queue.pop_back()) {
        origins[count] = queue.back().origin;
        contrasts[count++] = queue.back().contrast;
      }
    }
    patch_.pack(tables_.entries(), dense_->layout, origins.data());
    if (stage == cascade_.stage_count) return decide(origins, first_lanes(count));

    // Packing a band's last windows again would bring them no company.
    const bool last = count < window_lanes;
    run_filter(
        filters_.packed, patch_.entries(), load(contrasts.data()), stage, first_lanes(count),
        [last](const FilterStage& next) { return last ? 1 : next.least_live; },
        [&origins](int lane) { return origins[lane]; });
  }

  void decide(const PerLane<int32_t>& origins, Bits live) {
    const Windows windows{patch_.entries(), filters_.packed.layout};
    PerLane<int32_t> squares{};
    if (cascade_.kind == HAARNESS_HAAR) {
      std::ranges::transform(origins, squares.begin(), [&](int at) { return *squares_at(at); });
    }
    live &= exact_.normalize(windows, squares.data());
    for (int stage = 0; stage < cascade_.stage_count && live != 0; ++stage) {
      live &= exact_.passes(windows, cascade_.stages[stage]);
    }
    for (; live != 0; live &= live - 1) {
      const int lane = std::countr_zero(live);
      passed_.push_back({origins[lane], exact_.sum(lane)});
    }
  }

  // OpenCV skips the window after one that fails the first stage, so a window is reached if the run
  // of such failures on its left has an even length. A run ends at the next window that passed, if
  // not sooner; so going right to left, no vector of windows is needed twice.
  void drop_skipped() {
    std::ranges::sort(passed_, std::greater(), &Passed::origin);
    int known_vector = -1;
    Bits failures = 0;
    const auto fails_first_stage = [&](int origin) {
      const int lane = origin % window_lanes;
      if (std::exchange(known_vector, origin - lane) != origin - lane) {
        const Windows windows{tables_.entries() + known_vector, dense_->layout};
        failures = exact_.normalize(windows, squares_at(known_vector));
        failures &= ~exact_.passes(windows, cascade_.stages[0]);
      }
      return (failures >> lane & 1U) != 0;
    };
    std::erase_if(passed_, [&](const Passed& window) {
      const int column = window.origin % window_row_stride_;
      int run = 0;
      while (run < column && fails_first_stage(window.origin - run - 1)) ++run;
      return run % 2 != 0;
    });
  }

  const haarness_cascade& cascade_;
  const Filters& filters_;
  BandTables tables_;
  Patch patch_;
  FilterRunner runner_;
  ExactCascade exact_;
  const Filter* dense_ = nullptr;
  int window_row_stride_ = 0;
  std::vector<std::vector<Waiting>> queues_;  // for each stage, and then for `decide`
  std::vector<Passed> passed_;
};

}  // namespace haarness::cpu
