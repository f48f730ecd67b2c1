#include "executor.hpp"

#include <omp.h>
#include <pthread.h>

#include <atomic>
#include <exception>

#include "backend.hpp"

namespace haarness::openmp {
namespace {

// After a fork, GNU OpenMP waits for ever on threads that the child does not have.
bool in_forked_child() {
  static std::atomic<bool> forked = false;
  [[maybe_unused]] static const int registered =
      pthread_atfork(nullptr, nullptr, [] { forked = true; });
  return forked;
}

// No exception may leave a parallel region. This keeps the first, and skips the work after it.
class FirstFailure {
 public:
  template <class Work>
  void guard(const Work& work) noexcept {
    if (failed_) return;
    try {
      work();
    } catch (...) {
      if (!failed_.exchange(true)) exception_ = std::current_exception();
    }
  }

  void rethrow() const {
    if (exception_) std::rethrow_exception(exception_);
  }

 private:
  std::atomic<bool> failed_ = false;
  std::exception_ptr exception_;
};

}  // namespace

int default_threads() { return omp_get_max_threads(); }

void run_in_parallel(std::span<const cpu::Phase> phases, int threads) {
  if (in_forked_child()) return cpu::run_serially(phases, threads);
  FirstFailure failure;
#pragma omp parallel num_threads(threads)
  for (const cpu::Phase& phase : phases) {
    const int thread = omp_get_thread_num();
    if (std::ssize(phase.tasks) <= threads) {
      // A band then stays with one thread, and in its caches, from pass to pass and frame to frame.
#pragma omp for schedule(static, 1)
      for (const auto& task : phase.tasks) failure.guard([&] { task(thread); });
    } else {
#pragma omp for schedule(dynamic)
      for (const auto& task : phase.tasks) failure.guard([&] { task(thread); });
    }
    if (phase.finishes.empty()) continue;
#pragma omp single
    for (const auto& finish : phase.finishes) failure.guard(finish);
  }
  failure.rethrow();
}

}  // namespace haarness::openmp
