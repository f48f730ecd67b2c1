#pragma once

#include <memory>

#include "cascade/cascade.hpp"
#include "check/random.hpp"

namespace haarness {

// Inside the window, with sides that are multiples of `cells`; empty if none fits.
haarness_rect random_rect(Random& random, Size window, bool tilted, Size cells);

// A cascade of any kind that haarness/ops.h allows, most of whose stages pass about half of all
// windows. Some have what trained ones lack: huge windows, fractional weights, ties with a
// threshold, and sums that round.
std::shared_ptr<const Cascade> random_cascade(Random& random);

}  // namespace haarness
