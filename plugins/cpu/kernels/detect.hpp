// Cuts the levels into bands, and gives each thread a workspace to search them in.
#pragma once

#include <memory>
#include <optional>

#include "kernels/detect_band.hpp"
#include "schedule.hpp"

namespace haarness::cpu {

class Detector {
 public:
  Detector(const sdk::Node& node, int threads)
      : params_(node.params<haarness_detect_params>()), workers_(threads) {
    limits_.image_width = node.input_shape().width;
    // Enough bands for the threads to finish together.
    const double most_windows = threads == 1 ? INFINITY : sdk::work_items(node) / (12.0 * threads);
    for (int index = 0; index < params_.level_count; ++index) {
      const haarness_level& level = params_.levels[index];
      resizers_.emplace_back(node.input_shape(), level.width, level.height);
      add_bands(index, most_windows);
    }
    make_filters();
  }

  int band_count() const { return static_cast<int>(bands_.size()); }

  void search(const Image& image, int band_index, int thread) {
    Worker& worker = workers_[thread];
    // Made on first use, so that its memory is near its thread, and an idle thread costs none.
    if (!worker.searcher) worker.searcher.emplace(*params_.cascade, filters_, limits_);
    const Band& band = bands_[band_index];
    worker.searcher->search(image, resizers_[band.level], params_.levels[band.level], band,
                            worker.hits);
  }

  void collect(std::vector<haarness_hit>& hits) {
    hits.clear();
    for (Worker& worker : workers_) {
      hits.insert(hits.end(), worker.hits.begin(), worker.hits.end());
      worker.hits.clear();
    }
  }

 private:
  struct Worker {
    std::optional<BandSearcher> searcher;
    std::vector<haarness_hit> hits;
  };

  // A band's tables should fit the second-level cache. Each band repeats a window's height of the
  // one above, though, so it should not be much lower than that.
  void add_bands(int index, double most_windows) {
    const haarness_level& level = params_.levels[index];
    const int window_height = params_.cascade->window_height;
    const double cached_windows = 65536;
    const int wanted_rows = std::clamp(
        static_cast<int>(std::min(cached_windows, most_windows) / level.columns),
        std::min(divide_up(2 * window_height, level.step), 128 / level.step), 256 / level.step);
    const int count = divide_up(level.rows, wanted_rows);
    for (int band = 0; band < count; ++band) {
      const int first_row = sdk::cell_start(band, count, level.rows);
      const int rows = sdk::cell_start(band + 1, count, level.rows) - first_row;
      bands_.push_back({index, first_row, rows});
      limits_.level_width = std::max(limits_.level_width, level.width);
      limits_.pixel_rows = std::max(limits_.pixel_rows, (rows - 1) * level.step + window_height);
      limits_.squares =
          std::max(limits_.squares, static_cast<size_t>(rows) * BandTables::squares_stride(level));
    }
  }

  void make_filters() {
    const haarness_cascade& cascade = *params_.cascade;
    FilterCosts costs{.lanes = window_lanes,
                      .load = 1.0,
                      .packed_load = 0.6,
                      .packing = 0.25 * Patch::cost(cascade)};
    for (const haarness_level& level : sdk::levels_of(params_)) {
      Filter& filter = filters_.by_step[level.step - 1];
      if (!filter.stages.empty()) continue;
      filter =
          make_filter(cascade, BandTables::layout(cascade, limits_.level_width, level.step), costs);
    }
    costs.load = costs.packed_load;
    costs.packing = 0.4 * Patch::cost(cascade);
    filters_.packed = make_filter(cascade, Patch::layout(cascade), costs);
  }

  const haarness_detect_params& params_;
  std::vector<Resizer> resizers_;  // for each level
  std::vector<Band> bands_;
  BandLimits limits_;
  Filters filters_;
  std::vector<Worker> workers_;
};

inline void plan_detect(const sdk::Node& node, Schedule& schedule) {
  const auto detector = std::make_shared<Detector>(node, schedule.threads());
  sdk::HostValues& values = schedule.values();
  schedule.add_tasks(detector->band_count(), [=, &values](int band, int thread) {
    detector->search(values.plane<const uint8_t>(node.input()), band, thread);
  });
  schedule.add_finish([=, &values] { detector->collect(values.hits(node.output())); });
}

}  // namespace haarness::cpu
