// A stage is what a user lists in a pipeline: it adds ops to the graph, and derives its result from
// their outputs.
#pragma once

#include <haarness/ops.h>
#include <nlohmann/json_fwd.hpp>

#include <any>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "config/options.hpp"
#include "graph/graph.hpp"
#include "results/value.hpp"

namespace haarness {

using Json = nlohmann::ordered_json;

// The graph's input, which is the picture as it was decoded.
inline constexpr ValueId first_image = 0;

// The frame that a stage compares each frame with.
enum class Earlier { previous, first };

// An input of the graph that holds what another value held in an earlier frame of the same source.
struct Carry {
  ValueId from;
  ValueId to;
  Earlier frame;
};

// What a stage has to work with, for one format of frame.
struct Site {
  Graph& graph;
  ValueId image;
  int channels;  // 3 for `input: rgb`
  int bits;      // of each element that are used
  ValueId mask;  // from the option `mask`, or HAARNESS_ABSENT
  ValueId held;  // from the option `against` where that names a file, or HAARNESS_ABSENT
  // Adds a Carry from this value, for the frame that `against` names, and returns its input.
  std::function<ValueId(ValueId)> earlier;

  const Shape& shape() const { return graph.values[image].shape; }
};

// A stage's part in the graph for one frame size.
struct Binding {
  // Its image or its tables, in the order of Stage::tables.
  std::vector<ValueId> arrays = {};
  // Sets the record's entry from the values that the stage exported. Any thread may call it.
  std::function<void(std::span<const Value> values, Json& entry)> report = {};
  // The same for a C++ caller: a vector of Box, Stats, Histogram or RegionStats.
  std::function<std::any(std::span<const Value> values)> result = {};
};

// A stage with its options applied. It never changes, so threads can share it.
struct Stage {
  // Throws a usage error if the options do not suit the input's size or type.
  std::function<Binding(const Site& site)> bind;
  Names tables = {};
  Names files = {};  // that it was loaded from, which no output may overwrite
};

enum class Yield {
  image,   // later stages read it, and it can be saved
  tables,  // they can be saved, and may go in the record too
  entry,   // it goes in the record
};

struct StageType {
  std::string name;
  std::string summary;
  Yield yields;
  std::vector<Option> options;
  Stage (*configure)(const Options& options);
  bool takes_rgb = false;
};

// Every stage. Each has its own options first, and then those of common_options() that apply.
const std::vector<StageType>& stage_types();
const std::vector<Option>& common_options();
std::span<const Option> own_options(const StageType& type);

// Options that several stages have. The pipeline itself reads the files that they name.
Option mask_option();
Option against_option();
Option grid_option(const char* help);
Option rectangles_option(const char* name, const char* help);
std::vector<Region> read_rectangles(const Options& options, const std::string& name);

StageType clahe_stage();
StageType detect_stage();
StageType equalize_stage();
StageType gray_stage();
StageType haar_features_stage();
StageType histogram_stage();
StageType integral_stage();
StageType projections_stage();
StageType regions_stage();
StageType resize_stage();
StageType stats_stage();

inline Size size_of(const Graph& graph, ValueId value) {
  const Shape& shape = graph.values[value].shape;
  return {shape.width, shape.height};
}

}  // namespace haarness
