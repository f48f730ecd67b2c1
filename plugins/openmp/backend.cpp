#include "backend.hpp"

#include <algorithm>

#include "executor.hpp"

namespace haarness::openmp {
namespace {

struct InstructionSet {
  const char* option;
  const char* name;
  const cpu::Kernels* kernels;
  bool (*present)();  // in both the processor and the operating system
};

bool has_avx2() {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
         __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
}

bool has_avx512() {
  return has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd") &&
         __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
         __builtin_cpu_supports("avx512vl");
}

// Best first.
constexpr InstructionSet instruction_sets[] = {
    {"avx512", "AVX-512", &haarness_kernels_avx512, has_avx512},
    {"avx2", "AVX2", &haarness_kernels_avx2, has_avx2},
    {"sse2", "SSE2", &haarness_kernels_sse2, [] { return true; }},
};

const InstructionSet& choose_instruction_set(const sdk::Request& request) {
  const std::string wanted = request.setting("isa").value_or("auto");
  for (const InstructionSet& set : instruction_sets) {
    if ((wanted == "auto" || wanted == set.option) && set.present()) return set;
  }
  throw sdk::Failure(HAARNESS_UNAVAILABLE, "this processor lacks " + wanted);
}

int choose_threads(const sdk::Request& request) {
  const std::optional<std::string> threads = request.setting("threads");
  return threads ? std::stoi(*threads) : default_threads();
}

class Backend final : public cpu::Backend {
 public:
  static constexpr const char* isa_choices[] = {"auto", "sse2", "avx2", "avx512", nullptr};
  static constexpr haarness_option options[] = {
      {"threads", "how many threads to use; by default, one for each core", nullptr, 1, 1024},
      {"isa", "the instruction set; by default, the best that the processor has", isa_choices, 0,
       0},
  };

  explicit Backend(const sdk::Request& request)
      : Backend(choose_instruction_set(request), choose_threads(request)) {}

  static std::vector<sdk::Device> devices() {
    std::vector<sdk::Device> devices;
    for (const InstructionSet& set : instruction_sets) {
      if (set.present()) devices.push_back({set.name, "isa", set.option});
    }
    return devices;
  }

  static sdk::Cost estimate(const sdk::Request& request, const haarness_graph& graph) {
    return cpu::estimate_cost(graph, *choose_instruction_set(request).kernels,
                              choose_threads(request));
  }

 private:
  Backend(const InstructionSet& set, int threads)
      : cpu::Backend(*set.kernels, set.name, run_in_parallel, threads) {}
};

}  // namespace
}  // namespace haarness::openmp

const haarness_plugin* haarness_plugin_entry() {
  return haarness::sdk::backend_plugin<haarness::openmp::Backend>(
      "the processor's best instruction set, on all its cores");
}
