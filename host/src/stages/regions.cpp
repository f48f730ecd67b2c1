#include "results/regions.hpp"

#include "stages/json.hpp"

namespace haarness {
namespace {

Json describe(const std::vector<RegionStats>& regions) {
  Json list = Json::array();
  for (const auto& [sum, region, mean, variance] : regions) {
    Json& entry = list.emplace_back();
    entry["x"] = region.x;
    entry["y"] = region.y;
    entry["width"] = region.width;
    entry["height"] = region.height;
    entry["sum"] = to_json(sum);
    entry["mean"] = mean;
    entry["variance"] = variance;
  }
  return list;
}

Stage configure(const Options& options) {
  if (options.has("grid") == options.has("rectangles")) {
    refuse(options.place("rectangles"), "give exactly one of grid and rectangles");
  }
  return {[options](const Site& site) {
    const BoundRegions bound =
        options.has("grid")
            ? BoundRegions(site.graph, site.image, options.get<Size>("grid"))
            : BoundRegions(site.graph, site.image, read_rectangles(options, "rectangles"));
    const auto read = [bound](std::span<const Value> values) { return bound.read(values); };
    return Binding{.report = [=](std::span<const Value> values,
                                 Json& entry) { entry = describe(read(values)); },
                   .result = read};
  }};
}

}  // namespace

StageType regions_stage() {
  return {"regions",
          "Gives the sum, the mean and the variance of each cell of a grid, or of each rectangle.",
          Yield::entry,
          {grid_option("The number of cells across and down. They are listed in row order."),
           rectangles_option("rectangles", "They may overlap, and are listed as given.")},
          configure};
}

}  // namespace haarness
