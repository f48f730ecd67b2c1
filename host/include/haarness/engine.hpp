// Calling single ops. docs/ops.md says what each computes.
#pragma once

#include <haarness/detection.hpp>
#include <haarness/features.hpp>
#include <haarness/histogram.hpp>
#include <haarness/stats.hpp>

#include <functional>
#include <map>
#include <memory>
#include <string>

namespace haarness {

class EngineState;

struct EngineOptions {
  std::map<std::string, std::string> settings = {};  // the backend's own, such as {"threads", "2"}
  std::vector<std::string> plugin_folders = {};      // searched first
  // Hears of each backend that `auto` or a list passes over, during the call that finds out.
  std::function<void(const std::string& line)> notify = {};
};

// Memory from Engine::allocate. It lives until the last copy of this is gone.
struct Allocation {
  MutableView view;
  std::shared_ptr<const void> owner;
};

// A backend, and the plans for the calls that it has seen. Any number of threads may use it at
// once, and copies share it. A call returns when its outputs are written, and keeps no view. An
// output may overlap no other view. Failures throw Error.
class HAARNESS_API Engine {
 public:
  // `backend` is a name, several with commas between, or `auto`.
  explicit Engine(const std::string& backend = "auto", const EngineOptions& options = {});

  // As given, followed by the device where one backend was named: "openmp (AVX2, 4 threads)".
  std::string description() const;
  // What views may lie in besides host memory. HAARNESS_HOST unless one GPU backend was named.
  haarness_memory device_memory() const;
  // `memory` is HAARNESS_HOST, HAARNESS_PINNED or device_memory(). Rows are packed tight.
  Allocation allocate(const Shape& shape, haarness_memory memory) const;
  void copy(const View& from, const MutableView& to) const;
  // How many times a call has had to plan.
  int64_t plans_made() const;

  // U8, U16 or F32.
  void integral(const View& image, const Tables& tables) const;
  std::vector<RegionStats> regions(const View& image, std::span<const Region> regions) const;
  std::vector<RegionStats> regions(const View& image, Size grid) const;
  // The features share one set of tables. Each has its own responses.
  void haar_features(const View& image, std::span<const HaarFeature> features,
                     std::span<const MutableView> responses) const;
  void haar_features(const View& image, const HaarFeature& feature,
                     const MutableView& responses) const {
    haar_features(image, {&feature, 1}, {&responses, 1});
  }

  // U8, U16 or I32. `counts` is I32, with `bins` columns and a row for each channel of each region.
  void histogram(const View& image, const MutableView& counts,
                 const HistogramOptions& options = {}) const;
  // One for each of those rows.
  std::vector<Histogram> histograms(const View& image, const HistogramOptions& options = {}) const;

  // U8, U16, I32 or F32.
  Stats stats(const View& array, const StatsOptions& options = {}) const;
  std::vector<Stats> grid_stats(const View& image, Size grid,
                                const StatsOptions& options = {}) const;
  Total sum(const View& array) const { return stats(array, {.want = Want::sum}).sum; }
  Total dot(const View& a, const View& b) const {
    return stats(a, {.want = Want::dot, .other = b}).dot;
  }
  // Each is one row of I64, or of F64 for F32. Either may be left out.
  void projections(const View& image, const MutableView& row_sums,
                   const MutableView& column_sums) const;

  // U8.
  void equalize(const View& image, const MutableView& result) const;
  void clahe(const View& image, const MutableView& result, double clip_limit = 40,
             Size grid = {8, 8}) const;
  void resize(const View& image, const MutableView& result) const;
  // Sorted by y, x, width and height.
  std::vector<Box> detect(const View& image, const std::shared_ptr<const Cascade>& cascade,
                          const DetectOptions& options = {}) const;

 private:
  friend class Stream;
  std::shared_ptr<EngineState> state_;
};

}  // namespace haarness
