#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "check/cases.hpp"
#include "plugin/backend.hpp"

namespace haarness {

// What a backend gave for one value on one frame: tight rows, or hits sorted by level, y and x.
using Bytes = std::vector<std::byte>;
// Indexed by frame, then value. Only the graph's outputs have bytes.
using Results = std::vector<std::vector<Bytes>>;

// Runs a case as an awkward caller would. The seed picks the number of slots, and each buffer's
// kind of memory, offset and stride. Throws if the backend fails, changes an input, or writes
// outside an output's rows.
Results run_trial(const Backend& backend, const Case& test, uint64_t seed);

// The first element that differs, in words; empty if there is none.
std::string first_difference(const Case& test, const Results& actual, const Results& expected);

}  // namespace haarness
