// The primitives for any element type and any options. Their programs are in general.cmake.
#pragma once

#include <haarness/sdk/arrays.hpp>

#include <initializer_list>
#include <string>
#include <utility>

#include "op.hpp"

namespace haarness::gpu {

using i64 = int64_t;
#include "kernels/general_arguments.cl"

extern const OpKind box_sums_op, cell_stats_op, clahe_op, deep_integral_op, feature_op,
    projections_op, region_histogram_op;

// The one of those that computes the node. NULL for other ops, and where the kernels for whole
// 8-bit images apply.
const OpKind* general_kind_of(const sdk::Node& node);

// Sums of F32 and F64 need f64, and a device that does not flush an F32 denormal to 0.
std::optional<std::string> needs_exact_floats(const sdk::Node& node, const Traits& traits);

// The program with this stem that reads the node's first input.
std::string program_for(const char* stem, const sdk::Node& node);

// A value that is absent has Rows of width 0, in memory that the kernel may be passed.
inline View optional_view(const Bindings& bindings, int value) {
  return value == HAARNESS_ABSENT ? View{bindings.scratch[0]} : bindings.values[value];
}

// If all the arrays are packed or absent, makes each one long row. Each comes with its element
// size.
void join_rows(std::initializer_list<std::pair<Rows*, size_t>> arrays);

inline size_t groups_for(size_t threads) { return divide_up(threads, group_size); }

// About how many runs of 16 bytes cover an area.
inline size_t runs_for(int width, int height, size_t element_bytes) {
  return divide_up(width * element_bytes, run_pixels) * height;
}

// As many groups as a device can have at work, of kernels that are KERNEL_OF_FOUR.
inline size_t resident_groups(const Traits& traits) { return size_t{4} * traits.compute_units; }

}  // namespace haarness::gpu
