#include "stages/stage.hpp"

#include <algorithm>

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

std::span<const Option> own_options(const StageType& type) {
  return {type.options.begin(),
          std::ranges::find(type.options, common_options()[0].name, &Option::name)};
}

const std::vector<StageType>& stage_types() {
  static const std::vector<StageType> types = [] {
    std::vector<StageType> all = {gray_stage(),     resize_stage(),    equalize_stage(),
                                  integral_stage(), histogram_stage(), stats_stage(),
                                  detect_stage()};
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
