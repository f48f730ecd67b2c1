// Searches one band. Neighbouring windows run the filter side by side, straight from the tables,
// while enough of them are alive. The rest wait in a queue for their next stage, until there are
// enough to fill a Patch; that runs in turn until it has thinned out. Those that outlast the filter
// are decided exactly.
#pragma once

#include <span>

#include "kernels/detect_filter.hpp"
#include "kernels/detect_patch.hpp"
#include "kernels/detect_queue.hpp"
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
        runner_(most_splits(cascade)),
        exact_(cascade, most_splits(cascade)),
        contrasts_(cascade.kind == HAARNESS_HAAR ? tables_.entry_count() : 0),
        queues_(cascade.stage_count + 1) {}

  // Appends to `hits`.
  void search(const Image& image, const Resizer& resizer, const haarness_level& level,
              const Band& band, std::vector<haarness_hit>& hits) {
    tables_.build(image, resizer, level, band);
    dense_ = &filters_.by_step[level.step - 1];
    step_ = level.step;
    window_row_stride_ = level.step * dense_->layout.row_stride;
    passed_.clear();
    skips_next_.assign(band.rows, 0);
    // Going down a column, each vector finds all but a few of its rows in the cache.
    for (int column = 0; column < level.columns; column += window_lanes) {
      for (int row = 0; row < band.rows; row += column_rows) {
        filter_column(column, {row, std::min(row + column_rows, band.rows)},
                      first_lanes(level.columns - column));
      }
      drain(window_lanes);
    }
    drain(1);
    if (!dense_->first_stage_is_exact) drop_skipped();
    for (const Passed& window : passed_) {
      hits.push_back({band.level, window.origin % window_row_stride_ * level.step,
                      (band.first_row + window.origin / window_row_stride_) * level.step, 0,
                      window.score});
    }
  }

 private:
  template <class T>
  using PerLane = std::array<T, window_lanes>;

  // What these rows read stays in the first-level cache from one stage to the next.
  static constexpr int column_rows = 64;

  struct Passed {
    int32_t origin;
    double score;
  };

  const int32_t* squares_at(int origin) const {
    return tables_.squares(origin % window_row_stride_, origin / window_row_stride_);
  }

  // With fewer live windows than this, a vector does not run the stage itself.
  int least_live(const Filter& filter, int stage) const {
    return stage < cascade_.stage_count ? filter.stages[stage].least_live : window_lanes + 1;
  }

  Source dense_source() const { return {dense_->layout, tables_.entries(), contrasts_.data()}; }

  // The lanes that OpenCV skips, given those that fail the first stage. In a run of failures it
  // visits every other window, so it skips the one after the run if the run's length is odd. Adding
  // a run's first bit carries to just past its end.
  HAARNESS_INLINE Bits skipped(Bits failing, int row) {
    constexpr uint64_t even = 0x5555555555555555;
    const uint64_t first = skips_next_[row];
    const uint64_t runs = failing & first_lanes(window_lanes) & ~first;
    const uint64_t starts = runs & ~(runs << 1U);
    const uint64_t after_even = ((runs + (starts & even)) ^ runs) & ~starts & ~even;
    const uint64_t after_odd = ((runs + (starts & ~even)) ^ runs) & ~starts & even;
    const uint64_t all = first | after_even | after_odd;
    skips_next_[row] = all >> window_lanes;
    return static_cast<Bits>(all);
  }

  // Runs every vector from the first running one to the last, which is quicker while most run.
  void run_lbp_down(const FilterStage& stage, std::span<Candidates> running) {
    const int top = running.front().origin;
    const int rows = (running.back().origin - top) / window_row_stride_ + 1;
    std::array<I16, column_rows> sums;
    std::fill_n(sums.begin(), rows, splat<int16_t>(0));
    for (const LbpStump& stump : stage.lbp) {
      add_lbp_gains_down(std::span(sums).first(rows), tables_.entries() + top, step_,
                         window_row_stride_, stump);
    }
    Candidates* next = running.data();
    for (int row = 0; row < rows; ++row) {
      const bool runs = next->origin == top + row * window_row_stride_;
      next->live &= to_bits(sums[row] > splat(stage.highest_failing)) | (runs ? 0 : ~Bits{0});
      next += runs ? 1 : 0;
    }
  }

  void filter_column(int column, Rows rows, Bits present) {
    std::array<Candidates, column_rows> running;
    std::array<Candidates, column_rows> leaving;
    int count = 0;
    const ContrastMeter contrast_of(cascade_, *dense_);
    for (int row = rows.begin; row < rows.end; ++row) {
      Candidates next{row * window_row_stride_ + column, present};
      if (cascade_.kind == HAARNESS_HAAR) {
        const I16 contrast =
            contrast_of(tables_.entries() + next.origin, tables_.squares(column, row));
        store(&contrasts_[next.origin], contrast);
        next.live &= to_bits(contrast > splat<int16_t>(least_contrast - 1));
      }
      running[count] = next;
      count += next.live != 0 ? 1 : 0;
    }
    const Source source = dense_source();
    for (int stage = 0; count > 0; ++stage) {
      const FilterStage& tests = dense_->stages[stage];
      if (!tests.lbp.empty() && tests.branches.empty() && 8 * count > 5 * (rows.end - rows.begin)) {
        run_lbp_down(tests, std::span(running).first(count));
      } else {
        runner_.run(tests, source, std::span(running).first(count));
      }
      if (stage == 0 && dense_->first_stage_is_exact) {
        for (int i = 0; i < count; ++i)
          running[i].live &= ~skipped(~running[i].live, rows.begin + i);
      }
      // Which vectors go on is as good as random, so they are sorted out without branches.
      const int least = least_live(*dense_, stage + 1);
      int leaving_count = 0;
      for (const Candidates next : std::span(running).first(std::exchange(count, 0))) {
        const int live = std::popcount(next.live);
        running[count] = leaving[leaving_count] = next;
        count += live >= least ? 1 : 0;
        leaving_count += static_cast<int>(live > 0) & static_cast<int>(live < least);
      }
      for (const Candidates next : std::span(leaving).first(leaving_count)) {
        const I32 origins = prefix_sums(I32(1)) + I32(next.origin - 1);
        queues_[stage + 1].push({origins, origins + I32(lanes<int32_t>)}, next.live);
      }
    }
  }

  // Runs every queue down to fewer than `least` windows.
  void drain(int least) {
    for (int stage = 0; stage <= cascade_.stage_count; ++stage) {
      while (queues_[stage].size() >= least) run_patch(stage);
    }
  }

  void run_patch(int stage) {
    PerLane<int32_t> origins{};
    // Spare lanes take windows from later queues, which will pass the stages between once more.
    int count = queues_[stage].pop(origins.data(), window_lanes);
    for (int later = stage + 1; later < cascade_.stage_count && count < window_lanes; ++later) {
      count += queues_[later].pop(&origins[count], window_lanes - count);
    }
    PerLane<int16_t> contrasts{};
    if (cascade_.kind == HAARNESS_HAAR) {
      std::ranges::transform(origins, contrasts.begin(), [&](int at) { return contrasts_[at]; });
    }
    patch_.pack(tables_.entries(), dense_->layout, origins.data());
    if (stage == cascade_.stage_count) return decide(origins, first_lanes(count));

    // Packing a band's last windows again would bring them no company.
    const bool last = count < window_lanes;
    const Filter& filter = filters_.packed;
    const Source source{filter.layout, patch_.entries(), contrasts.data()};
    Candidates candidates{0, first_lanes(count)};
    do {
      runner_.run(filter.stages[stage++], source, {&candidates, 1});
    } while (std::popcount(candidates.live) >=
             (last && stage < cascade_.stage_count ? 1 : least_live(filter, stage)));
    queues_[stage].push({load(origins.data()), load(&origins[lanes<int32_t>])}, candidates.live);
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
  int step_ = 1;
  int window_row_stride_ = 0;
  AlignedVector<int16_t> contrasts_;  // at each window's origin
  std::vector<WindowQueue> queues_;   // for each stage, and then for `decide`
  std::vector<uint32_t> skips_next_;  // for each row: whether the next column's first is skipped
  std::vector<Passed> passed_;
};

}  // namespace haarness::cpu
