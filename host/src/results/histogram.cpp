#include "results/histogram.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "graph/ops.hpp"
#include "results/regions.hpp"

namespace haarness {
namespace {

constexpr int byte_levels = 256;

// The lowest value that falls in this bin or a later one.
int64_t bin_start(const Histogram& histogram, int64_t bin) {
  const int64_t bins = std::ssize(histogram.counts);
  return histogram.range.low +
         (bin * (histogram.range.high - histogram.range.low) + bins - 1) / bins;
}

}  // namespace

Range range_of(const HistogramOptions& options, haarness_type type) {
  if (options.range) return *options.range;
  if (type == HAARNESS_I32) refuse("the input is i32, so it needs a range");
  return {0, type == HAARNESS_U8 ? byte_levels : 65536};
}

BoundHistograms::BoundHistograms(Graph& graph, ValueId image, ValueId mask,
                                 const HistogramOptions& options) {
  const Shape input = graph.values[image].shape;
  range_ = range_of(options, input.type);
  Binning binning{options.bins, range_.low, range_.high, options.channels, {}, mask};
  binning.regions.assign(options.regions.begin(), options.regions.end());
  if (options.grid != Size{1, 1}) {
    if (!options.regions.empty()) refuse("give a grid or regions, not both");
    binning.regions =
        grid_cells({input.width / std::max(options.channels, 1), input.height}, options.grid);
  }
  counts_ = add_histogram(graph, image, binning);
  graph.export_value(counts_);
  shape_ = {HAARNESS_I32, options.bins, graph.values[counts_].shape.height};
  if (sdk::element_count(shape_) > INT32_MAX) refuse("there would be 2^31 bins or more in all");

  if (input.type != HAARNESS_U8) return;
  if (options.bins == byte_levels && range_ == Range{0, byte_levels}) return;
  for (int level = 0; level < byte_levels; ++level) {
    const bool inside = range_.low <= level && level < range_.high;
    level_bins_.push_back(inside ? (level - range_.low) * options.bins / (range_.high - range_.low)
                                 : -1);
  }
}

void BoundHistograms::write_row(const Array& output, int row, int32_t* bins) const {
  const int32_t* counts = output.plane<const int32_t>()[row];
  if (!needs_folding()) {
    std::copy_n(counts, shape_.width, bins);
    return;
  }
  std::fill_n(bins, shape_.width, 0);
  for (const int bin : level_bins_) {
    if (bin >= 0) bins[bin] += *counts;
    ++counts;
  }
}

std::vector<Histogram> BoundHistograms::read(const Array& output) const {
  std::vector<Histogram> histograms(shape_.height);
  for (int row = 0; Histogram & histogram : histograms) {
    histogram = {std::vector<int32_t>(shape_.width), range_};
    write_row(output, row++, histogram.counts.data());
  }
  return histograms;
}

int64_t Histogram::total() const { return std::reduce(counts.begin(), counts.end(), int64_t{0}); }

double Histogram::entropy() const {
  const auto all = static_cast<double>(total());
  double bits = 0;
  for (const int32_t count : counts) {
    if (count > 0) bits += count / all * std::log2(all / count);
  }
  return bits;
}

std::optional<int64_t> Histogram::percentile(double percent) const {
  if (std::isnan(percent) || percent < 0 || percent > 100) {
    refuse("the percentile is {}; it must be 0 to 100", percent);
  }
  // A decimal such as 99.9 is not quite an f64, which must not push a whole rank up by one.
  const double rank = percent * static_cast<double>(total()) / 100 * (1 - 4 * DBL_EPSILON);
  int64_t running = 0;
  for (int64_t bin = 0; bin < std::ssize(counts); ++bin) {
    running += counts[bin];
    if (running > 0 && static_cast<double>(running) >= rank) return bin_start(*this, bin);
  }
  return std::nullopt;
}

// Rounding decides between splits that are equally good, as those in a run of empty bins are. So
// the running mean is kept and rounded in the steps that give OpenCV's choice.
std::optional<int64_t> Histogram::otsu() const {
  if (total() == 0) return std::nullopt;
  const double unit = 1.0 / static_cast<double>(total());
  const int bins = static_cast<int>(counts.size());
  double mean = 0;
  for (int bin = 0; bin < bins; ++bin) mean += bin * static_cast<double>(counts[bin]);
  mean *= unit;

  double dark_share = 0;
  double dark_mean = 0;
  double best_separation = 0;
  int best_bin = 0;
  for (int bin = 0; bin < bins; ++bin) {
    const double share = counts[bin] * unit;
    dark_mean *= dark_share;
    dark_share += share;
    const double bright_share = 1 - dark_share;
    if (std::min(dark_share, bright_share) < FLT_EPSILON) continue;
    dark_mean = (dark_mean + bin * share) / dark_share;
    const double gap = dark_mean - (mean - dark_share * dark_mean) / bright_share;
    const double separation = dark_share * bright_share * gap * gap;
    if (separation > best_separation) {
      best_separation = separation;
      best_bin = bin;
    }
  }
  return bin_start(*this, best_bin + 1) - 1;
}

std::optional<double> Histogram::distance(const Histogram& other, Metric metric) const {
  if (counts.size() != other.counts.size() || range != other.range) {
    refuse("histograms can be compared only if their bins and ranges are the same");
  }
  const auto mine = static_cast<double>(total());
  const auto theirs = static_cast<double>(other.total());
  if (mine == 0 || theirs == 0) return std::nullopt;
  const double bin_width = static_cast<double>(range.high - range.low) / counts.size();
  double sum = 0;
  double carried = 0;
  for (size_t bin = 0; bin < counts.size(); ++bin) {
    const double p = counts[bin] / mine;
    const double q = other.counts[bin] / theirs;
    switch (metric) {
      case Metric::total_variation:
        sum += std::abs(p - q) / 2;
        break;
      case Metric::chi_square:
        if (p != q) sum += (p - q) * (p - q) / (p + q) / 2;
        break;
      case Metric::hellinger: {
        // In this form nothing cancels, so equal histograms give exactly 0.
        const double gap = std::sqrt(p) - std::sqrt(q);
        sum += gap * gap / 2;
        break;
      }
      case Metric::earth_movers:
        carried += p - q;
        sum += std::abs(carried) * bin_width;
        break;
    }
  }
  return metric == Metric::hellinger ? std::sqrt(sum) : sum;
}

}  // namespace haarness
