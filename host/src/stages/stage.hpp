// A stage is what a user lists in a pipeline: it adds ops to the graph, and derives its result from
// their outputs.
#pragma once

#include <haarness/ops.h>
#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "config/options.hpp"
#include "graph/graph.hpp"

namespace haarness {

using Json = nlohmann::ordered_json;

// The graph's input, which is the picture as it was decoded.
inline constexpr ValueId first_image = 0;

// What one value of the graph holds for one frame, in host memory.
struct Value {
  Array array;
  std::vector<haarness_hit> hits;  // where the value is a list
};

// A stage's part in the graph for one frame size.
struct Binding {
  // Its image or its tables, in the order of Stage::tables.
  std::vector<ValueId> arrays = {};
  // Sets the record's entry from the values that the stage exported. Any thread may call it.
  std::function<void(std::span<const Value> values, Json& entry)> report = {};
};

// A stage with its options applied. It never changes, so threads can share it.
struct Stage {
  // Throws a usage error if the options do not suit the input's size.
  std::function<Binding(Graph& graph, ValueId input)> bind;
  Names tables = {};
};

enum class Yield {
  image,   // later stages read it, and it can be saved
  tables,  // they can be saved
  entry,   // it goes in the record
};

struct StageType {
  std::string name;
  std::string summary;
  Yield yields;
  std::vector<Option> options;
  Stage (*configure)(const Options& options);
};

// Every stage. Each has its own options first, and then those of common_options() that apply.
const std::vector<StageType>& stage_types();
const std::vector<Option>& common_options();
std::span<const Option> own_options(const StageType& type);

StageType detect_stage();
StageType equalize_stage();
StageType gray_stage();
StageType histogram_stage();
StageType integral_stage();
StageType resize_stage();
StageType stats_stage();

inline Size size_of(const Graph& graph, ValueId value) {
  const Shape& shape = graph.values[value].shape;
  return {shape.width, shape.height};
}

}  // namespace haarness
