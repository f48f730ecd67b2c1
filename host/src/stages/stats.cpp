// The stages that reduce an image to sums and extremes.
#include "graph/stats.hpp"

#include <algorithm>
#include <cmath>

#include "graph/ops.hpp"
#include "results/regions.hpp"
#include "stages/json.hpp"

namespace haarness {
namespace {

// A key of the entry.
struct Measure {
  const char* name;
  Want needs;
  Json (*read)(const Stats& stats);
};

Json extreme(const Stats& stats, double value) {
  return stats.sum.is_exact() && !std::isnan(value) ? Json(static_cast<int64_t>(value))
                                                    : Json(value);
}

Json position(const Point& point) { return point[0] < 0 ? Json() : Json(point); }

// In the order of the entry.
constexpr Measure measures[] = {
    {"count", Want::count, [](const Stats& s) { return Json(s.count); }},
    {"sum", Want::sum, [](const Stats& s) { return to_json(s.sum); }},
    {"sum_squares", Want::sum_squares, [](const Stats& s) { return to_json(s.sum_squares); }},
    {"min", Want::extremes, [](const Stats& s) { return extreme(s, s.min); }},
    {"max", Want::extremes, [](const Stats& s) { return extreme(s, s.max); }},
    {"min_at", Want::extremes, [](const Stats& s) { return position(s.min_at); }},
    {"max_at", Want::extremes, [](const Stats& s) { return position(s.max_at); }},
    {"mean", Want::mean, [](const Stats& s) { return Json(s.mean); }},
    {"stddev", Want::deviation, [](const Stats& s) { return Json(s.stddev); }},
    {"in_range", Want::in_range, [](const Stats& s) { return Json(s.in_range); }},
    {"dot", Want::dot, [](const Stats& s) { return to_json(s.dot); }},
    {"difference", Want::difference, [](const Stats& s) { return to_json(s.difference); }}};

bool compares(const Measure& measure) {
  return measure.needs == Want::dot || measure.needs == Want::difference;
}

// Those under `values`, and those that the other options would be pointless without.
std::vector<Measure> chosen_measures(const Options& options) {
  Names names = options.get<Names>("values");
  if (options.has("mask") && !options.given("values")) names.emplace_back("count");
  if (options.has("range")) names.emplace_back("in_range");
  if (options.has("against") && !options.lists("values", "dot")) names.emplace_back("difference");
  if (options.lists("values", "in_range") && !options.has("range")) {
    refuse(options.place("values"), "in_range needs the option 'range'");
  }
  std::vector<Measure> chosen;
  for (const Measure& measure : measures) {
    if (std::ranges::count(names, measure.name) > 0) chosen.push_back(measure);
  }
  return chosen;
}

Binding bind_stats(const Options& options, const std::vector<Measure>& chosen, const Site& site) {
  Want want = Want::count;
  for (const Measure& measure : chosen) want = want | measure.needs;
  Reduction reduction{.wanted = static_cast<uint32_t>(want), .mask = site.mask, .other = site.held};
  const bool is_list = options.has("grid");
  if (is_list) reduction.grid = options.get<Size>("grid");
  if (options.has("range")) {
    reduction.low = options.get<Numbers>("range")[0];
    reduction.high = options.get<Numbers>("range")[1];
  }
  if (site.held == HAARNESS_ABSENT && std::ranges::any_of(chosen, compares)) {
    reduction.other = site.earlier(site.image);
  }
  const ValueId output = add_stats(site.graph, site.image, reduction);
  site.graph.export_value(output);

  const auto is_first = [other = reduction.other](std::span<const Value> values) {
    return other != HAARNESS_ABSENT && values[other].missing;
  };
  const auto cells = [=, image = site.shape()](std::span<const Value> values) {
    std::vector<Stats> all = read_cells(values[output].array, image, want);
    if (is_first(values)) {
      for (Stats& cell : all) cell.dot = cell.difference = Total::of_floats(Stats::none);
    }
    return all;
  };
  const auto report = [=](std::span<const Value> values, Json& entry) {
    for (const Stats& cell : cells(values)) {
      Json& item = is_list ? entry.emplace_back() : entry;
      for (const Measure& measure : chosen) item[measure.name] = measure.read(cell);
    }
  };
  return {.report = report, .result = cells};
}

Stage configure_stats(const Options& options) {
  return {[options, chosen = chosen_measures(options)](const Site& site) {
    return bind_stats(options, chosen, site);
  }};
}

Stage configure_projections(const Options& options) {
  const bool rows = options.lists("tables", "rows");
  const bool columns = options.lists("tables", "columns");
  Names tables;
  if (rows) tables.emplace_back("rows");
  if (columns) tables.emplace_back("columns");
  const auto bind = [=](const Site& site) {
    Binding binding;
    for (const ValueId sums : add_projections(site.graph, site.image, rows, columns)) {
      if (sums == HAARNESS_ABSENT) continue;
      site.graph.export_value(sums);
      binding.arrays.push_back(sums);
    }
    binding.report = [tables, arrays = binding.arrays](std::span<const Value> values, Json& entry) {
      for (size_t table = 0; table < tables.size(); ++table) {
        const Array& sums = values[arrays[table]].array;
        Json& list = entry[tables[table]];
        for (int i = 0; i < sums.shape().width; ++i) list.push_back(to_json(read_total(sums, i)));
      }
    };
    return binding;
  };
  return {bind, tables};
}

}  // namespace

StageType stats_stage() {
  return {"stats",
          "Reduces the image to sums, extremes with their positions, the mean and the deviation.",
          Yield::entry,
          {{.name = "values",
            .type = Option::Type::names,
            .help = "What to compute.",
            .fallback = "[sum, sum_squares, min, max, min_at, max_at, mean, stddev]",
            .choices = names_of(measures)},
           grid_option("Gives a list, with a result for each cell in row order."),
           mask_option(),
           {"range", Option::Type::range, "The values that in_range counts, with both ends."},
           against_option()},
          configure_stats};
}

StageType projections_stage() {
  return {"projections",
          "Gives the sum of each row and of each column.",
          Yield::tables,
          {{.name = "tables",
            .type = Option::Type::names,
            .help = "The sums to make.",
            .fallback = "[rows, columns]",
            .choices = {"rows", "columns"}}},
          configure_projections};
}

}  // namespace haarness
