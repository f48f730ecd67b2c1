#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cascade/search.hpp"
#include "core/array.hpp"
#include "graph/graph.hpp"

namespace haarness {

// A graph, and a few frames to run it on.
struct Case {
  std::string name;
  Graph graph;
  // For each frame, an array in host memory for each of the graph's inputs, in order.
  std::vector<std::vector<Array>> frames;
};

// Each op, and "graph" for several that feed one another.
std::vector<std::string> case_kinds();

// The same kind and seed always give the same case.
Case random_case(std::string_view kind, uint64_t seed);

// The images all have one size.
Case detect_case(std::string name, std::shared_ptr<const Cascade> cascade,
                 const SearchOptions& options, std::span<const Array> images);

}  // namespace haarness
