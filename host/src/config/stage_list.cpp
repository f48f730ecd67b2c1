#include "config/stage_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "io/stills.hpp"

namespace haarness {
namespace {

// A record's own keys, the colour image, and the owner of `--set backend.OPTION`.
constexpr std::array<std::string_view, 9> reserved_names = {
    "source", "frame", "time", "width", "height", "bits", "dropped", "rgb", "backend"};

// A stage whose options are not yet checked.
struct Draft {
  const StageType* type;
  std::string name;
  ConfigNode options;
};

Draft read_draft(const ConfigNode& entry) {
  const bool is_map = entry.kind == ConfigNode::Kind::map && !entry.keys.empty();
  if (!is_map && entry.kind != ConfigNode::Kind::text) {
    refuse(entry.place, fmt::format("a stage is {}; write '- NAME' or '- NAME: {{OPTION: VALUE}}'",
                                    entry.describe()));
  }
  const ConfigNode& op = is_map ? entry.keys[0] : entry;
  const StageType& type = stage_types()[find_name(op, names_of(stage_types()), "unknown stage")];
  if (entry.keys.size() > 1) {
    refuse(entry.keys[1].place,
           fmt::format("'{}' is level with '{}'; indent it to make it an option, or start a new "
                       "stage with '- '",
                       entry.keys[1].text, op.text));
  }
  Draft draft{&type, type.name, is_map ? entry.items[0] : ConfigNode{}};
  ConfigNode& options = draft.options;
  if (options.kind == ConfigNode::Kind::text || options.kind == ConfigNode::Kind::list) {
    refuse(options.place, fmt::format("{}: the options are {}; write them as {{OPTION: VALUE}}",
                                      type.name, options.describe()));
  }
  options.place = op.place;
  const auto name = std::ranges::find(options.keys, "name", &ConfigNode::text);
  if (name != options.keys.end()) draft.name = options.items[name - options.keys.begin()].text;
  return draft;
}

std::string read_name(const Draft& draft, const Options& options, const Pipeline& earlier) {
  std::string name = options.has("name") ? options.get<std::string>("name") : draft.type->name;
  if (std::ranges::count(reserved_names, name) > 0) {
    refuse(options.place("name"), fmt::format("the name '{}' is reserved; choose another", name));
  }
  if (std::ranges::count(earlier.steps, name, &Step::name) > 0) {
    refuse(options.place("name"),
           fmt::format("the name '{}' is used twice; give this stage its own with 'name'", name));
  }
  return name;
}

int read_input(const StageType& type, const Options& options, const Pipeline& earlier) {
  Names names = {"source"};
  std::vector<int> steps = {Step::source};
  for (int index = 0; const Step& step : earlier.steps) {
    if (step.type->yields == Yield::image) {
      names.push_back(step.name);
      steps.push_back(index);
    }
    ++index;
  }
  if (!options.has("input")) return steps.back();
  if (options.node("input").text == "rgb") {
    if (!type.takes_rgb)
      refuse(options.place("input"), "it works on gray; only histogram reads rgb");
    return Step::rgb;
  }
  return steps[find_name(options.node("input"), names, "no earlier stage gives an image named")];
}

// Loads what the options `mask` and `against` name.
void read_files(const Options& options, const Registry& registry, Step& step, Pipeline& pipeline) {
  if (options.has("mask")) {
    step.mask = read_mask(options.node("mask"), registry);
    pipeline.files.push_back(options.node("mask").path());
  }
  if (!options.has("against")) return;
  const ConfigNode& against = options.node("against");
  if (against.text == "first") step.earlier = Earlier::first;
  if (against.text == "first" || against.text == "previous") return;
  std::error_code unreadable;
  if (!against.path().has_extension() && !std::filesystem::exists(against.path(), unreadable)) {
    find_name(against, {"previous", "first"}, "there is no frame or file named");
  }
  step.held =
      read_still(against, registry, {pipeline.source.full_depth, pipeline.source.raw_range});
  pipeline.files.push_back(against.path());
}

}  // namespace

void assign(ConfigNode& map, const std::string& subject, std::span<const Option> declared,
            const Assignment& assignment) {
  const Option& option =
      declared[find_name(assignment.option, names_of(declared), subject + " has no option")];
  const size_t index =
      std::ranges::find(map.keys, option.name, &ConfigNode::text) - map.keys.begin();
  if (index == map.keys.size()) {
    map.keys.push_back(assignment.option);
    map.items.emplace_back();
  }
  map.items[index] = read_value(option, assignment.value);
}

Pipeline read_stages(const ConfigNode& list, std::span<const Assignment> assignments,
                     const SourceOptions& source, const Registry& registry) {
  if (list.kind != ConfigNode::Kind::list) {
    refuse(list.place, fmt::format("stages is {}; it must be a list, with '- ' before each stage",
                                   list.describe()));
  }
  if (list.items.size() > max_stages) {
    refuse(list.place, fmt::format("there are over {} stages", max_stages));
  }
  std::vector<Draft> drafts;
  drafts.reserve(list.items.size());
  for (const ConfigNode& entry : list.items) drafts.push_back(read_draft(entry));
  for (const Assignment& assignment : assignments) {
    Draft& draft = drafts[find_name(assignment.owner, names_of(drafts), "no stage is named")];
    assign(draft.options, draft.type->name, draft.type->options, assignment);
  }

  Pipeline pipeline{.source = source};
  for (const Draft& draft : drafts) {
    const Options options(draft.type->name, draft.type->options, draft.options);
    Step step{.type = draft.type,
              .name = read_name(draft, options, pipeline),
              .input = read_input(*draft.type, options, pipeline),
              .stage = draft.type->configure(options),
              .place = options.place("input")};
    read_files(options, registry, step, pipeline);
    pipeline.files.insert(pipeline.files.end(), step.stage.files.begin(), step.stage.files.end());
    if (step.input == Step::rgb) pipeline.source.rgb = true;
    if (options.has("save")) step.save = options.node("save");
    step.keep_arrays = step.save.has_value();
    pipeline.steps.push_back(std::move(step));
  }
  return pipeline;
}

}  // namespace haarness
