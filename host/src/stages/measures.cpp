// The stages that describe an image's gray levels.
#include <nlohmann/json.hpp>

#include <cmath>

#include "graph/ops.hpp"
#include "stages/stage.hpp"

namespace haarness {
namespace {

constexpr int gray_levels = 256;

Stage configure_histogram(const Options& options) {
  return {[bins = options.get<int>("bins")](Graph& graph, ValueId input) {
    const ValueId levels = add_histogram(graph, input);
    graph.export_value(levels);
    return Binding{.report = [=](std::span<const Value> values, Json& entry) {
      const int32_t* counts = values[levels].array.plane<const int32_t>()[0];
      std::vector<int64_t> folded(bins);
      for (int level = 0; level < gray_levels; ++level) {
        folded[level * bins / gray_levels] += counts[level];
      }
      entry = folded;
    }};
  }};
}

Json describe_stats(const int64_t* stats, Size image) {
  const auto position = [&](int stat) {
    return Json::array({stats[stat] % image.width, stats[stat] / image.width});
  };
  const int64_t count = int64_t{image.width} * image.height;
  const int64_t sum = stats[HAARNESS_STAT_SUM];
  const int64_t squares = stats[HAARNESS_STAT_SUM_SQUARES];
  // count^2 times the variance. In floating point, the subtraction would cancel on flat images.
  __extension__ using Wide = __int128;
  const Wide spread = Wide{count} * squares - Wide{sum} * sum;
  Json entry;
  entry["sum"] = sum;
  entry["sum_squares"] = squares;
  entry["min"] = stats[HAARNESS_STAT_MIN];
  entry["max"] = stats[HAARNESS_STAT_MAX];
  entry["min_at"] = position(HAARNESS_STAT_MIN_AT);
  entry["max_at"] = position(HAARNESS_STAT_MAX_AT);
  entry["mean"] = static_cast<double>(sum) / static_cast<double>(count);
  entry["stddev"] = std::sqrt(static_cast<double>(spread)) / static_cast<double>(count);
  return entry;
}

Stage configure_stats(const Options& /*options*/) {
  return {[](Graph& graph, ValueId input) {
    const ValueId stats = add_stats(graph, input);
    graph.export_value(stats);
    const Size image = size_of(graph, input);
    return Binding{.report = [=](std::span<const Value> values, Json& entry) {
      entry = describe_stats(values[stats].array.plane<const int64_t>()[0], image);
    }};
  }};
}

}  // namespace

StageType histogram_stage() {
  return {"histogram",
          "Counts the pixels in each bin of gray levels, as OpenCV's calcHist does.",
          Yield::entry,
          {{.name = "bins",
            .type = Option::Type::integer,
            .help = "Level v falls in bin floor(v * bins / 256).",
            .fallback = "256",
            .minimum = 2,
            .maximum = gray_levels}},
          configure_histogram};
}

StageType stats_stage() {
  return {"stats",
          "Gives the sum, the sum of squares, the extremes with their positions, the mean and the "
          "deviation.",
          Yield::entry,
          {},
          configure_stats};
}

}  // namespace haarness
