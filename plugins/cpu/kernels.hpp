// The kernels are compiled once for each instruction set. The build hides every symbol of those
// objects but one table each, so that the linker cannot serve one set's caller with another's code.
#pragma once

#include "schedule.hpp"

namespace haarness::cpu {

struct Kernels {
  // Adds the passes of a node that `declines` (backend.hpp) lets through.
  void (*plan_node)(const sdk::Node& node, Schedule& schedule);
  int vector_bytes;
};

}  // namespace haarness::cpu

extern "C" {
extern const haarness::cpu::Kernels haarness_kernels_sse2;
extern const haarness::cpu::Kernels haarness_kernels_avx2;
extern const haarness::cpu::Kernels haarness_kernels_avx512;
}
