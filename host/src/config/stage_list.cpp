#include "config/stage_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "config/yaml.hpp"

namespace haarness {
namespace {

// A record's own keys, and the owner of `--set backend.OPTION`.
constexpr std::array<std::string_view, 7> reserved_names = {"source", "frame",   "time",   "width",
                                                            "height", "dropped", "backend"};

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

void assign(Draft& draft, const Assignment& assignment) {
  const std::vector<Option>& declared = draft.type->options;
  const Option& option = declared[find_name(assignment.option, names_of(declared),
                                            draft.type->name + " has no option")];
  ConfigNode value = assignment.value;
  if (option.type != Option::Type::text && value.text.starts_with('[')) {
    value = parse_yaml(value.text, value.place);
  }
  ConfigNode& map = draft.options;
  const size_t index =
      std::ranges::find(map.keys, option.name, &ConfigNode::text) - map.keys.begin();
  if (index == map.keys.size()) {
    map.keys.push_back(assignment.option);
    map.items.emplace_back();
  }
  map.items[index] = std::move(value);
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

int read_input(const Options& options, const Pipeline& earlier) {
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
  return steps[find_name(options.node("input"), names, "no earlier stage gives an image named")];
}

}  // namespace

Pipeline read_stages(const ConfigNode& list, std::span<const Assignment> assignments) {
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
    assign(drafts[find_name(assignment.owner, names_of(drafts), "no stage is named")], assignment);
  }

  Pipeline pipeline;
  for (const Draft& draft : drafts) {
    const Options options(draft.type->name, draft.type->options, draft.options);
    Step step{.type = draft.type,
              .name = read_name(draft, options, pipeline),
              .input = read_input(options, pipeline),
              .stage = draft.type->configure(options)};
    if (options.has("save")) step.save = options.node("save");
    step.keep_arrays = step.save.has_value();
    pipeline.steps.push_back(std::move(step));
  }
  return pipeline;
}

}  // namespace haarness
