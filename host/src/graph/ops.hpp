// Adds the built-in ops to a graph, with the output shapes that haarness/ops.h prescribes.
#pragma once

#include <haarness/ops.h>

#include <array>
#include <memory>

#include "cascade/search.hpp"
#include "graph/graph.hpp"

namespace haarness {

// Indexed by HAARNESS_TABLE_*.
template <class T>
using PerTable = std::array<T, HAARNESS_TABLE_COUNT>;

// A table that is not wanted is HAARNESS_ABSENT.
PerTable<ValueId> add_integral(Graph& graph, ValueId image, const PerTable<bool>& wanted);
ValueId add_histogram(Graph& graph, ValueId image);
ValueId add_equalize(Graph& graph, ValueId image);
ValueId add_stats(Graph& graph, ValueId image);
ValueId add_resize(Graph& graph, ValueId image, Size size);
// The search must have been made for the image's size.
ValueId add_detect(Graph& graph, ValueId image, const std::shared_ptr<const Search>& search);

}  // namespace haarness
