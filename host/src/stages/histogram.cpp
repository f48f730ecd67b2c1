#include "results/histogram.hpp"

#include <fmt/format.h>

#include <cmath>

#include "stages/json.hpp"

namespace haarness {
namespace {

// What the record says of one histogram.
class Summary {
 public:
  explicit Summary(const Options& options)
      : options_(options),
        compares_(options.has("against") || options.given("metric") || wants("distance")),
        is_bare_(!compares_ && !options.has("percentiles") &&
                 options.get<Names>("values") == Names{"counts"}) {}

  bool compares() const { return compares_; }

  // `other` is null where there is nothing to compare with.
  Json describe(const Histogram& histogram, const Histogram* other) const {
    if (is_bare_) return histogram.counts;
    Json entry;
    if (wants("counts")) entry["counts"] = histogram.counts;
    if (wants("total")) entry["total"] = histogram.total();
    if (options_.has("percentiles")) {
      for (const double percent : options_.get<Numbers>("percentiles")) {
        entry["percentiles"].push_back(or_null(histogram.percentile(percent)));
      }
    }
    if (wants("entropy")) entry["entropy"] = histogram.entropy();
    if (wants("otsu")) entry["otsu"] = or_null(histogram.otsu());
    if (compares_) {
      const auto metric = static_cast<Metric>(options_.get<int>("metric"));
      entry["distance"] = other ? or_null(histogram.distance(*other, metric)) : Json();
    }
    return entry;
  }

 private:
  bool wants(const char* value) const { return options_.lists("values", value); }

  Options options_;
  bool compares_;
  bool is_bare_;
};

std::optional<Range> read_range(const Options& options) {
  if (!options.has("range")) return std::nullopt;
  const auto& ends = options.get<Numbers>("range");
  for (const double end : ends) {
    if (end == std::floor(end) && std::abs(end) <= 0x1p31) continue;
    refuse(options.place("range"),
           fmt::format("the range ends at {}; both ends must be whole, and within 32 bits", end));
  }
  return Range{static_cast<int64_t>(ends[0]), static_cast<int64_t>(ends[1])};
}

// The value that holds the counts to compare with.
ValueId bind_other(const Site& site, const BoundHistograms& own, const HistogramOptions& binning) {
  if (site.held == HAARNESS_ABSENT) return site.earlier(own.counts());
  if (site.channels > 1) refuse("against cannot be a file where the input is rgb");
  const haarness_type type = site.graph.values[site.held].shape.type;
  if (type != site.shape().type) {
    refuse("the image under against is {}; it must be {}, as the input is", type_name(type),
           type_name(site.shape().type));
  }
  return BoundHistograms(site.graph, site.held, site.mask, binning).counts();
}

Binding bind(const Site& site, HistogramOptions binning, const Summary& summary, bool is_list) {
  binning.channels = site.channels;
  if (!binning.range && site.shape().type == HAARNESS_U16) binning.range = {0, 1 << site.bits};
  const BoundHistograms bound(site.graph, site.image, site.mask, binning);
  const ValueId other = summary.compares() ? bind_other(site, bound, binning) : HAARNESS_ABSENT;

  const auto read = [bound](std::span<const Value> values) {
    return bound.read(values[bound.counts()].array);
  };
  const auto report = [=, channels = site.channels](std::span<const Value> values, Json& entry) {
    constexpr const char* colours[] = {"red", "green", "blue"};
    const std::vector<Histogram> histograms = read(values);
    std::vector<Histogram> others;
    if (other != HAARNESS_ABSENT && !values[other].missing)
      others = bound.read(values[other].array);
    for (size_t row = 0; row < histograms.size(); ++row) {
      Json& region = is_list ? entry[row / channels] : entry;
      (channels > 1 ? region[colours[row % channels]] : region) =
          summary.describe(histograms[row], others.empty() ? nullptr : &others[row]);
    }
  };
  return {.report = report, .result = read};
}

Stage configure(const Options& options) {
  HistogramOptions binning{options.get<int>("bins"), read_range(options)};
  if (options.has("grid")) binning.grid = options.get<Size>("grid");
  if (options.has("grid") && options.has("regions")) {
    refuse(options.place("regions"), "give grid or regions, not both");
  }
  return {[binning, regions = read_rectangles(options, "regions"), summary = Summary(options),
           has_grid = options.has("grid")](const Site& site) {
    HistogramOptions with_regions = binning;
    with_regions.regions = regions;
    return bind(site, with_regions, summary, has_grid || !regions.empty());
  }};
}

}  // namespace

StageType histogram_stage() {
  return {"histogram",
          "Counts the pixels in each bin of levels, and derives measures from the counts.",
          Yield::entry,
          {{.name = "bins",
            .type = Option::Type::integer,
            .help = "Level v falls in bin floor((v - low) * bins / (high - low)).",
            .fallback = "256",
            .minimum = 2,
            .maximum = 65536},
           {"range", Option::Type::range,
            "The levels to count, without high. The default is all that the input's depth has."},
           grid_option("Gives a list, with a result for each cell in row order."),
           rectangles_option("regions", "Gives a list, with a result for each rectangle."),
           mask_option(),
           {.name = "values",
            .type = Option::Type::names,
            .help = "What to give.",
            .fallback = "counts",
            .choices = {"counts", "total", "entropy", "otsu", "distance"}},
           {.name = "percentiles",
            .type = Option::Type::numbers,
            .help = "Also gives the level at each of these.",
            .maximum = 100},
           against_option(),
           {.name = "metric",
            .type = Option::Type::choice,
            .help = "How distance is measured.",
            .fallback = "total_variation",
            // In the order of Metric.
            .choices = {"total_variation", "chi_square", "hellinger", "earth_movers"}}},
          configure,
          /*takes_rgb=*/true};
}

}  // namespace haarness
