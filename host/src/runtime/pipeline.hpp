#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/source.hpp"
#include "stages/stage.hpp"

namespace haarness {

inline constexpr size_t max_stages = 256;

// A stage in its place in a pipeline.
struct Step {
  static constexpr int source = -1;
  static constexpr int rgb = -2;  // the source in colour

  const StageType* type = nullptr;
  std::string name;
  int input = source;  // or the earlier step whose image it reads
  Stage stage;
  std::string place = {};  // starts a message about it
  std::optional<Array> mask = {};
  std::optional<Array> held = {};  // the image to compare with, if it is not an earlier frame
  Earlier earlier = Earlier::previous;
  bool keep_arrays = false;  // whether its image or tables come back from the backend
  std::optional<ConfigNode> save = {};
};

// Checked stages, for frames of any size on any backend.
struct Pipeline {
  std::vector<Step> steps = {};
  SourceOptions source = {};
  std::vector<std::filesystem::path> files = {};  // that it was loaded from, such as masks
};

// A pipeline's graph for one format of frame. It never changes, so threads can share it.
struct BoundPipeline {
  // Throws a usage error if a stage does not suit the size or the type.
  BoundPipeline(const Pipeline& pipeline, const Format& its_format);

  Format format;
  bool states_bits;  // in each record
  Graph graph;
  Names names;                    // for each step
  std::vector<Binding> bindings;  // for each step
  std::vector<int> node_steps;    // for each node, the step that added it
  ValueId rgb = HAARNESS_ABSENT;
  std::map<ValueId, Array> constants;  // the inputs that are the same in every frame
  std::vector<Carry> carries;

 private:
  Site site_for(const Step& step);
};

}  // namespace haarness
