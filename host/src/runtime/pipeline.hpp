#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stages/stage.hpp"

namespace haarness {

inline constexpr size_t max_stages = 256;

// A stage in its place in a pipeline.
struct Step {
  static constexpr int source = -1;

  const StageType* type = nullptr;
  std::string name;
  int input = source;  // or the earlier step whose image it reads
  Stage stage;
  bool keep_arrays = false;  // whether its image or tables come back from the backend
  std::optional<ConfigNode> save = {};
};

// Checked stages, for frames of any size on any backend.
struct Pipeline {
  std::vector<Step> steps;
};

// A pipeline's graph for one frame size. It never changes, so threads can share it.
struct BoundPipeline {
  // Throws a usage error if a stage's options do not suit the size.
  BoundPipeline(const Pipeline& pipeline, Size size);

  Size size() const { return size_of(graph, first_image); }

  Graph graph;
  Names names;                    // for each step
  std::vector<Binding> bindings;  // for each step
  std::vector<int> node_steps;    // for each node, the step that added it
};

}  // namespace haarness
