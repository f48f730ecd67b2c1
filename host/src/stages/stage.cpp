#include "stages/stage.hpp"

#include <algorithm>

#include "graph/ops.hpp"

namespace haarness {

const std::vector<Option>& common_options() {
  static const std::vector<Option> options = {
      {"name", Option::Type::text, "The key of the result. The default is the stage's own name."},
      {"input", Option::Type::text,
       "The stage whose image it reads, or source. The default is the latest image before it."},
      {"save", Option::Type::text, "The .npy, .png or .pgm file to write an image or a table to."},
  };
  return options;
}

Option mask_option() {
  return {"mask", Option::Type::text,
          "An image or .npy file of the input's size. Only pixels where it is not 0 count."};
}

Option against_option() {
  return {"against", Option::Type::text,
          "What to compare with: previous (the default), first, or an image or .npy file."};
}

Option grid_option(const char* help) {
  return {
      .name = "grid", .type = Option::Type::size, .help = help, .minimum = 1, .maximum = max_cells};
}

Option rectangles_option(const char* name, const char* help) {
  return {.name = name,
          .type = Option::Type::rows,
          .help = help,
          .maximum = HAARNESS_MAX_PIXELS,
          .fields = {"x", "y", "width", "height"}};
}

std::vector<Region> read_rectangles(const Options& options, const std::string& name) {
  std::vector<Region> regions;
  if (!options.has(name)) return regions;
  for (const Numbers& row : options.get<std::vector<Numbers>>(name)) {
    const std::vector<int32_t> whole(row.begin(), row.end());
    regions.push_back({whole[0], whole[1], whole[2], whole[3]});
  }
  return regions;
}

std::span<const Option> own_options(const StageType& type) {
  return {type.options.begin(),
          std::ranges::find(type.options, common_options()[0].name, &Option::name)};
}

const std::vector<StageType>& stage_types() {
  static const std::vector<StageType> types = [] {
    std::vector<StageType> all = {gray_stage(),          resize_stage(),    equalize_stage(),
                                  clahe_stage(),         integral_stage(),  regions_stage(),
                                  haar_features_stage(), histogram_stage(), stats_stage(),
                                  projections_stage(),   detect_stage()};
    for (StageType& type : all) {
      for (const Option& option : common_options()) {
        if (option.name != "save" || type.yields != Yield::entry) type.options.push_back(option);
      }
    }
    return all;
  }();
  return types;
}

}  // namespace haarness
