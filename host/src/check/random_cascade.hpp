#pragma once

#include <memory>

#include "cascade/cascade.hpp"
#include "check/random.hpp"

namespace haarness {

// A cascade of any kind that haarness/ops.h allows, most of whose stages pass about half of all
// windows. Some have what trained ones lack: huge windows, fractional weights, ties with a
// threshold, and sums that round.
std::shared_ptr<const Cascade> random_cascade(Random& random);

}  // namespace haarness
