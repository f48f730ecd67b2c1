#pragma once

#include <haarness/features.hpp>

#include "graph/ops.hpp"

namespace haarness {

// The image's tables, from the `integral` node that it has already if it has one. Only the wanted
// ones are returned.
PerTable<ValueId> share_tables(Graph& graph, ValueId image, const PerTable<bool>& wanted);

// Adds the feature, and the tables that it needs.
ValueId add_haar_feature(Graph& graph, ValueId image, const HaarFeature& feature);

}  // namespace haarness
