#include "results/features.hpp"
#include "stages/json.hpp"

namespace haarness {
namespace {

HaarFeature read_pattern(const Options& options) {
  if (options.has("feature") == options.has("rectangles")) {
    refuse(options.place("rectangles"), "give exactly one of feature and rectangles");
  }
  const auto size = options.get<Size>("size");
  const bool tilted = options.get<bool>("tilted");
  if (options.has("feature")) {
    const auto kind = static_cast<HaarKind>(options.get<int>("feature"));
    return at_place(options.place("size"),
                    [&] { return HaarFeature::standard(kind, size, tilted); });
  }
  HaarFeature feature{size, {}, tilted};
  const auto& rows = options.get<std::vector<Numbers>>("rectangles");
  for (size_t row = 0; const auto& [x, y, width, height] : read_rectangles(options, "rectangles")) {
    feature.rects.push_back({x, y, width, height, static_cast<float>(rows[row++].back())});
  }
  return feature;
}

Stage configure(const Options& options) {
  HaarFeature feature = read_pattern(options);
  feature.normalize = options.get<bool>("normalize");
  feature.step = options.get<int>("step");
  if (options.has("windows")) {
    if (options.given("step")) refuse(options.place("step"), "give step or windows, not both");
    for (const Numbers& origin : options.get<std::vector<Numbers>>("windows")) {
      feature.origins.push_back({static_cast<int32_t>(origin[0]), static_cast<int32_t>(origin[1])});
    }
  }
  const auto bind = [feature](const Site& site) {
    const ValueId responses = add_haar_feature(site.graph, site.image, feature);
    if (feature.origins.empty()) return Binding{{responses}};
    site.graph.export_value(responses);
    return Binding{{responses}, [responses](std::span<const Value> values, Json& entry) {
                     const auto row = values[responses].array.plane<const double>();
                     entry = std::vector<double>(row[0], row[0] + row.width);
                   }};
  };
  return {bind, {"responses"}};
}

}  // namespace

StageType haar_features_stage() {
  Option rectangles =
      rectangles_option("rectangles", "A feature of your own, of 1 to 16 of these.");
  rectangles.fields.emplace_back("weight");
  return {
      "haar_features",
      "Gives a Haar feature's response at each position, or at the given windows.",
      Yield::tables,
      {{.name = "feature",
        .type = Option::Type::choice,
        .help = "A standard feature.",
        // In the order of HaarKind.
        .choices = {"two_x", "two_y", "three_x", "three_y", "four", "center_surround"}},
       rectangles,
       {.name = "size",
        .type = Option::Type::size,
        .help = "The standard feature's size, or the window that the rectangles lie in.",
        .required = true,
        .minimum = 1,
        .maximum = HAARNESS_MAX_SIDE},
       {"tilted", Option::Type::flag, "Turns the feature by 45 degrees.", "false"},
       {"normalize", Option::Type::flag, "Divides by the window's standard deviation.", "false"},
       {.name = "step",
        .type = Option::Type::integer,
        .help = "The distance between the windows of the map.",
        .fallback = "1",
        .minimum = 1,
        .maximum = HAARNESS_MAX_SIDE},
       {.name = "windows",
        .type = Option::Type::rows,
        .help =
            "The top left corners of the only windows to try. Their responses go in the record.",
        .maximum = HAARNESS_MAX_PIXELS,
        .fields = {"x", "y"}}},
      configure};
}

}  // namespace haarness
