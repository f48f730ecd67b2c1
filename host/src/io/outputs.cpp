#include "io/outputs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/array_file.hpp"

namespace haarness {
namespace {

namespace fs = std::filesystem;

constexpr const char* distinct_paths = "$frame, $table and $source give each result its own path";

// Replaces the variables in one pass, so that a '$' in a value stays text. "$$" is one '$'.
fs::path expand(const ConfigNode& pattern, std::string_view source, int64_t frame,
                std::string table) {
  // A name from the user is one part of a path, and never a way out of the folder.
  std::ranges::replace(table, '/', '_');
  std::string stem = fs::path(source).stem();
  for (std::string* part : {&table, &stem}) {
    if (*part == "..") *part = "__";
  }
  const Names variables = {"$frame", "$table", "$source", "$$"};
  const Names values = {fmt::format("{:06}", frame), table, stem, "$"};
  std::string path;
  for (std::string_view rest = pattern.text; !rest.empty();) {
    if (!rest.starts_with('$')) {
      path += rest[0];
      rest.remove_prefix(1);
      continue;
    }
    const auto known = std::ranges::find_if(
        variables, [&](const std::string& variable) { return rest.starts_with(variable); });
    const std::string word(rest.substr(0, rest.find_first_of("./-_$", 1)));
    const size_t index =
        find_name(ConfigNode::argument(known == variables.end() ? word : *known, pattern.place),
                  variables, "save has the unknown variable");
    path += values[index];
    rest.remove_prefix(variables[index].size());
  }
  return fs::path(pattern.folder) / path;
}

}  // namespace

Outputs::Outputs(std::span<const ConfigNode> outputs, const Pipeline& pipeline,
                 std::span<const InputPath> inputs)
    : claims_(inputs) {
  for (const fs::path& file : pipeline.files) claims_.protect(file);
  if (outputs.empty()) add_output(ConfigNode::argument("-", "standard output"));
  for (const ConfigNode& output : outputs) add_output(output);
  for (size_t index = 0; index < pipeline.steps.size(); ++index) {
    add_saves(pipeline.steps[index], index);
  }
  // Each input has a frame 0, so most clashes can be seen now.
  Claims rehearsal = claims_;
  for (const InputPath& input : inputs) {
    for (const Save& save : saves_) {
      const fs::path path = expand(*save.pattern, input.name, 0, save.table);
      if (const auto reason = rehearsal.claim(path)) {
        refuse(save.pattern->place,
               fmt::format("{} {}; {}", path.string(), *reason, distinct_paths));
      }
    }
  }
}

void Outputs::add_output(const ConfigNode& output) {
  const fs::path path = output.text == "-" ? fs::path() : output.path();
  if (const auto reason = claims_.claim(path)) {
    refuse(output.place, fmt::format("the output {} {}", output.text, *reason));
  }
  std::error_code absent;
  if (fs::is_directory(path, absent)) {
    refuse(output.place, fmt::format("the output {} is a folder; name a .jsonl file", output.text));
  }
  const bool is_stream = path.empty() || path == "/dev/stdout" || fs::is_other(path, absent);
  if (!is_stream && lower_extension(path) != ".jsonl") {
    refuse(output.place, fmt::format("the output {} must end in .jsonl, the one format of records; "
                                     "a stage's 'save' writes images",
                                     output.text));
  }
  if (path.has_parent_path() && !fs::is_directory(path.parent_path(), absent)) {
    refuse(output.place,
           fmt::format("the output {} is in a folder that does not exist", path.string()));
  }
  paths_.push_back(path);
}

void Outputs::add_saves(const Step& step, size_t index) {
  if (!step.save) return;
  const ConfigNode& pattern = *step.save;
  const bool is_image = step.type->yields == Yield::image;
  const std::string extension = lower_extension(pattern.text);
  if (extension != ".npy" && !(is_image && (extension == ".png" || extension == ".pgm"))) {
    refuse(pattern.place,
           fmt::format("{}: save is '{}'; it must end in {}", step.type->name, pattern.text,
                       is_image ? ".npy, .png or .pgm" : ".npy, as tables are not 8-bit"));
  }
  for (size_t array = 0;
       const std::string& table : is_image ? Names{step.name} : step.stage.tables) {
    saves_.push_back({&pattern, index, array++, table});
  }
}

bool Outputs::uses_standard_output() const { return std::ranges::count(paths_, fs::path()) > 0; }

void Outputs::open(const Record& first) {
  for (const Save& save : saves_) {
    const fs::path path = expand(*save.pattern, first.source, 0, save.table);
    if (first.frame_count > 1 && path == expand(*save.pattern, first.source, 1, save.table)) {
      refuse(save.pattern->place,
             fmt::format("{} would hold every frame of {}; put $frame in the path", path.string(),
                         first.source));
    }
  }
  for (const fs::path& path : paths_) files_.emplace_back(path);
}

void Outputs::save(const Save& save, const Record& record) {
  const fs::path path = expand(*save.pattern, record.source, record.index, save.table);
  if (const auto reason = claims_.claim(path)) {
    throw Error(Fault::failed, fmt::format("{}: {} {}; {}", save.pattern->place, path.string(),
                                           *reason, distinct_paths));
  }
  // If this fails, so does the write, which gives the cause.
  std::error_code unmade;
  fs::create_directories(path.parent_path(), unmade);
  write_array(path, record.frame->array(save.step, save.array));
}

void Outputs::check_types(const Record& record) const {
  for (const Save& save : saves_) {
    const haarness_type type = record.frame->array(save.step, save.array).shape().type;
    if (can_hold(save.pattern->text, type)) continue;
    throw PlacedError(files_.empty() ? Fault::usage : Fault::failed, save.pattern->place,
                      fmt::format("save is '{}', but the image from {} is {}; it must end in .npy",
                                  save.pattern->text, record.source, type_name(type)));
  }
}

void Outputs::write(const Record& record) {
  check_types(record);
  if (files_.empty()) open(record);
  for (const Save& wanted : saves_) save(wanted, record);
  const std::string line = record.to_json_line();
  for (OutputFile& file : files_) file.write(line);
}

void Outputs::close() {
  for (OutputFile& file : files_) file.close();
}

}  // namespace haarness
