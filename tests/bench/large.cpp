// Large arrays on each CPU backend, and the designs that lost, which live only here.
#include <haarness/engine.hpp>

#include <cmath>
#include <cstring>
#include <functional>
#include <numeric>
#include <stdexcept>
#include <thread>

#include "bench/bench.hpp"
#include "check/random.hpp"
#include "support/media.hpp"
#include "support/one_plan.hpp"

namespace haarness::bench {
namespace {

constexpr const char* backend_names[] = {"reference", "sse2", "openmp"};

void require(bool right, const char* what) {
  if (!right) throw std::runtime_error(fmt::format("{} is wrong", what));
}

std::string timed(const std::function<void()>& work, int repeats = 1) {
  work();
  Samples samples;
  for (int round = 0; round < 7; ++round) samples.time(work, repeats);
  return samples.text();
}

// Prints one row, with a cell for each backend.
void print_row(const std::string& name, const std::function<std::string(const Engine&)>& cell,
               const std::string& last = "") {
  fmt::print("| {} |", name);
  for (const char* backend : backend_names) fmt::print(" {} |", cell(Engine(backend)));
  fmt::print(" {} |\n", last);
}

void float_integral() {
  constexpr int side = 4096;
  Random random(1);
  std::vector<float> pixels(size_t{side} * side);
  for (float& pixel : pixels) pixel = static_cast<float>(std::exp(random.real(-10, 10)));
  std::vector<double> table(size_t{side + 1} * (side + 1));
  std::vector<double> expected;
  print_row("integral of 4096x4096 f32", [&](const Engine& engine) {
    const std::string time = timed([&] {
      engine.integral({pixels.data(), side, side}, {.sum = {table.data(), side + 1, side + 1}});
    });
    if (expected.empty()) expected = table;
    double error = 0;
    for (size_t i = 0; i < table.size(); ++i) {
      if (table[i] != expected[i]) error = std::max(error, std::abs(table[i] / expected[i] - 1));
    }
    require(error < 1e-9, "the integral");
    return fmt::format("{}, relative error {:.1g}", time, error);
  });
}

void sum_and_dot() {
  std::vector<int32_t> evens(102'400'000);
  for (size_t i = 0; i < evens.size(); ++i) evens[i] = static_cast<int32_t>(2 * i);
  print_row("sum of 102,400,000 i32", [&](const Engine& engine) {
    return timed([&] { require(engine.sum(evens).exact() == 10'485'759'897'600'000, "the sum"); });
  });
  std::vector<float> ramp(33'792);
  std::iota(ramp.begin(), ramp.end(), 0.F);
  const std::vector<float> twin = ramp;
  print_row("dot of 33,792 f32", [&](const Engine& engine) {
    return timed([&] { require(engine.dot(ramp, twin).value() == 12'861'782'365'696, "the dot"); },
                 100);
  });
}

void histogram(int count, int levels) {
  Random random(2);
  std::vector<int32_t> values(count);
  for (int32_t& value : values) value = random.integer(0, levels - 1);
  const int repeats = count < 100'000 ? 100 : 1;
  std::vector<int32_t> shared(levels);
  const std::string with_atomics = timed(
      [&] {
        std::ranges::fill(shared, 0);
#pragma omp parallel for
        for (const int32_t value : values) {
#pragma omp atomic
          ++shared[value];
        }
      },
      repeats);
  const auto with_own_tables = [&](const Engine& engine) {
    std::vector<int32_t> counts(levels);
    const HistogramOptions options{.bins = levels, .range = Range{0, levels}};
    std::string time = timed([&] { engine.histogram(values, counts, options); }, repeats);
    require(counts == shared, "the histogram");
    return time;
  };
  print_row(fmt::format("histogram of {} i32 in {} levels", count, levels), with_own_tables,
            with_atomics);
}

}  // namespace

void large(const std::string& /*filter*/) {
  fmt::print(
      "| work | reference | sse2 | openmp | one table, OpenMP atomics |\n|---|---|---|---|---|\n");
  float_integral();
  sum_and_dot();
  for (const int count : {4096, 8 << 20}) {
    for (const int levels : {2, 128, 1024, 4096}) histogram(count, levels);
  }
}

// In one graph, the ops share a pass and a parallel region. Apart, each has its own.
void fusion(const std::string& /*filter*/) {
  using AddOp = void (*)(Graph&, ValueId);
  constexpr AddOp ops[] = {
      [](Graph& graph, ValueId image) { add_histogram(graph, image); },
      [](Graph& graph, ValueId image) { add_stats(graph, image); },
      [](Graph& graph, ValueId image) { add_integral(graph, image, {true, false, false}); }};
  const std::vector<Array> originals = test::headline_frames();
  fmt::print("| histogram + stats + integral | threads | together | apart |\n|---|---|---|---|\n");
  for (const Size size : {Size{640, 480}, {1920, 1080}, {3840, 2160}}) {
    std::vector<Array> frames;
    for (const Array& original : originals) {
      test::OnePlan resize(openmp_backends(1)[0], original.shape(),
                           [&](Graph& graph, ValueId image) { add_resize(graph, image, size); });
      frames.push_back(resize.run(original).output());
    }
    for (const int threads : {1, static_cast<int>(std::thread::hardware_concurrency())}) {
      const Backend backend = openmp_backends(threads)[0];
      test::OnePlan together(backend, frames[0].shape(), [&](Graph& graph, ValueId image) {
        for (const AddOp op : ops) op(graph, image);
      });
      std::vector<test::OnePlan> apart;
      for (const AddOp op : ops) apart.emplace_back(backend, frames[0].shape(), op);
      size_t frame = 0;
      const auto run = [&](std::span<test::OnePlan> plans) {
        const Array& image = frames[frame++ % frames.size()];
        for (test::OnePlan& plan : plans) plan.run(image);
      };
      const std::string fused = timed([&] { run({&together, 1}); }, 64);
      frame = 0;
      const std::string separate = timed([&] { run(apart); }, 64);
      for (int i = 0; i < together.output_count(); ++i) {
        require(std::memcmp(together.output(i).buffer().data, apart[i].output().buffer().data,
                            Array::size_bytes(apart[i].output().shape())) == 0,
                "a fused result");
      }
      fmt::print("| {}x{} | {} | {} | {} |\n", size.width, size.height, threads, fused, separate);
    }
  }
}

}  // namespace haarness::bench
