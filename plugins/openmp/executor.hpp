#pragma once

#include <span>

#include "schedule.hpp"

namespace haarness::openmp {

// OMP_NUM_THREADS, or else the cores that this process may use.
int default_threads();

// A cpu::Executor that opens one parallel region for the whole frame.
void run_in_parallel(std::span<const cpu::Phase> phases, int threads);

}  // namespace haarness::openmp
