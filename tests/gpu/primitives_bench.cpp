// gpu_primitives_bench [reductions] [integral] [histograms] [1080p]
//
// Times the primitives for deep, masked and tiled data on both GPU backends, with the data on the
// device. Every result, the peers' too, is checked against the reference backend.
#include <fmt/format.h>

#include <cmath>
#include <cstring>

#include "check/random_image.hpp"
#include "core/error.hpp"
#include "gpu/workload.hpp"
#include "graph/ops.hpp"
#include "support/backends.hpp"

namespace haarness::test {
namespace {

template <class T, class Element>
Array array_of(Size size, const Element& element) {
  Array array({sdk::type_of<T>, size.width, size.height});
  T* elements = array.plane<T>()[0];
  const int count = size.width * size.height;
  for (int i = 0; i < count; ++i) elements[i] = static_cast<T>(element(i));
  return array;
}

void require(bool agrees, std::string_view who) {
  if (!agrees) throw Error(Fault::failed, fmt::format("{} gave a wrong result", who));
}

// The largest difference, as a share of the largest expected element. Infinite for arrays that
// differ and are not F64, and for a NaN.
double largest_error(const std::vector<Array>& actual, const std::vector<Array>& expected) {
  double error = 0;
  for (size_t k = 0; k < expected.size(); ++k) {
    const Shape shape = expected[k].shape();
    const auto* got = actual[k].plane<double>()[0];
    const auto* wanted = expected[k].plane<double>()[0];
    if (std::memcmp(actual[k].buffer().data, wanted, Array::size_bytes(shape)) == 0) continue;
    if (shape.type != HAARNESS_F64) return INFINITY;
    double difference = 0;
    double scale = 0;
    for (size_t i = 0; i < sdk::element_count(shape); ++i) {
      if (std::isnan(got[i])) return INFINITY;
      difference = std::max(difference, std::abs(got[i] - wanted[i]));
      scale = std::max(scale, std::abs(wanted[i]));
    }
    error = std::max(error, difference / scale);
  }
  return error;
}

// Never closed, since a driver may shut down before static objects are destroyed.
const Backend& backend(int index) {
  static const auto* const all =
      new std::array{open_backend("reference"), open_backend("cuda"), open_backend("opencl")};
  return all->at(index);
}

// One line of the table. It starts with a job's times on both backends.
class Row {
 public:
  Row(std::string_view name, const Job& job, int calls) : reference_(backend(0), job, 1) {
    reference_.run();
    expected_ = reference_.outputs();
    fmt::print("{:<34}", name);
    const bool sums_floats = job.inputs[0].shape().type == HAARNESS_F32;
    for (const int index : {1, 2}) {
      Workload& work = work_.emplace_back(backend(index), job, calls);
      fmt::print("  {} {}", backend(index).name(), work.time_backend().text());
      const double error = largest_error(work.outputs(), expected_);
      require(error <= (sums_floats ? 1e-10 : 0), backend(index).name());
      if (error > 0) fmt::print(" error {:.1e}", error);
    }
  }
  Row(const Row&) = delete;
  Row& operator=(const Row&) = delete;
  ~Row() { std::puts(""); }

  Row& reference() { return show("reference", reference_.time_backend(3)); }
  Row& floor() { return show("floor", work_[0].time_rival(memory_floor)); }

  // The peer's result is a T, which should be within `tolerance` of a field of the stats.
  template <class T>
  Row& reduction(const char* name, Rival rival, int field, double tolerance) {
    show(name, work_[0].time_rival(rival));
    const auto wanted = expected_[0].plane<sdk::Sum<T>>()[0][field];
    const T got = work_[0].outputs()[0].plane<T>()[0][0];
    require(std::abs(got - wanted) <= tolerance * std::abs(wanted), name);
    return *this;
  }

  void global_atomics() {
    for (const int index : {0, 1}) {
      const Rival rival = index == 0 ? cuda_global_atomics : opencl_global_atomics;
      show(index == 0 ? "global: cuda" : "opencl", work_[index].time_rival(rival, 7));
      require(largest_error(work_[index].outputs(), expected_) == 0, "a global atomic");
    }
  }

 private:
  Row& show(const char* name, const Samples& samples) {
    fmt::print("  {} {}", name, samples.text());
    return *this;
  }

  Workload reference_;
  std::vector<Array> expected_;
  std::vector<Workload> work_;
};

constexpr int large_calls = 8;
constexpr int small_calls = 64;

void add_dot(Graph& graph, ValueId first) {
  add_stats(graph, first, {.wanted = HAARNESS_WANT_DOT, .other = first + 1});
}

template <bool squares, bool tilted>
void add_tables(Graph& graph, ValueId image) {
  add_integral(graph, image, {true, squares, tilted});
}

Array random_floats(Random& random, Size size) {
  return array_of<float>(size, [&](int) { return random.real(0, 1); });
}

void reductions(Random& random) {
  const Job sum{{array_of<int32_t>({102'400'000, 1}, [](int i) { return 2 * i; })},
                [](Graph& g, ValueId v) { add_stats(g, v, {.wanted = HAARNESS_WANT_SUM}); }};
  Row("sum of 102,400,000 i32", sum, large_calls)
      .reduction<int64_t>("CUB", cub_sum, HAARNESS_STAT_SUM, 0);
  const Size large{64 << 20, 1};
  Row("dot of 64 M f32", {{random_floats(random, large), random_floats(random, large)}, add_dot},
      large_calls)
      .reduction<float>("cuBLAS", cublas_dot, HAARNESS_STAT_DOT, 1e-4);
  const Array indices = array_of<float>({33'792, 1}, [](int i) { return i; });
  Row("dot of 33,792 f32", {{indices, indices}, add_dot}, small_calls)
      .reduction<float>("cuBLAS", cublas_dot, HAARNESS_STAT_DOT, 1e-4);
}

void integral(Random& random) {
  Row("integral of 4096x4096 f32",
      {{random_floats(random, {4096, 4096})}, add_tables<false, false>}, large_calls)
      .floor()
      .reference();
}

void histograms(Random& random) {
  for (const int count : {4096, 8 << 20}) {
    for (const int levels : {2, 128, 1024, 4096}) {
      const Job job{
          {array_of<int32_t>({count, 1}, [&](int) { return random.integer(0, levels - 1); })},
          [&](Graph& g, ValueId v) { add_histogram(g, v, {.bins = levels, .high = levels}); }};
      Row(fmt::format("histogram of {}, {} levels", count, levels), job,
          count > 4096 ? large_calls : small_calls)
          .global_atomics();
    }
  }
}

void full_hd(Random& random) {
  const Size size{1920, 1080};
  const Array u8 = random_scene(random, size);
  const Array mask = array_of<uint8_t>(size, [&](int) { return random.integer(0, 1); });
  const Array u16 = array_of<uint16_t>(size, [&](int) { return random.bits(); });
  const Array i32 = array_of<int32_t>(size, [&](int) { return random.bits(); });
  const Array f32 = random_floats(random, size);
  const auto row = [](const char* name, const Job& job) { Row(name, job, 32).floor(); };

  const auto stats = [](Graph& g, ValueId v) { add_stats(g, v); };
  row("stats u16", {{u16}, stats});
  row("stats i32", {{i32}, stats});
  row("stats f32", {{f32}, stats});
  row("stats u8, mask",
      {{u8, mask}, [](Graph& g, ValueId v) { add_stats(g, v, {.mask = v + 1}); }});
  for (const Size grid : {Size{8, 8}, Size{120, 68}}) {
    row(fmt::format("difference u8, {}x{} cells", grid.width, grid.height).c_str(),
        {{u8, mask}, [&](Graph& g, ValueId v) {
           add_stats(g, v, {.wanted = HAARNESS_WANT_DIFFERENCE, .grid = grid, .other = v + 1});
         }});
  }
  const auto projections = [](Graph& g, ValueId v) { add_projections(g, v, true, true); };
  row("projections u8", {{u8}, projections});
  row("projections f32", {{f32}, projections});
  for (const int bins : {1024, 65536}) {
    row(fmt::format("histogram u16, {} bins", bins).c_str(),
        {{u16}, [&](Graph& g, ValueId v) { add_histogram(g, v, {.bins = bins, .high = 65536}); }});
  }
  row("histogram u8, mask",
      {{u8, mask}, [](Graph& g, ValueId v) { add_histogram(g, v, {.mask = v + 1}); }});
  row("histogram u8, 3 channels",
      {{random_scene(random, {3 * size.width, size.height})},
       [](Graph& g, ValueId v) { add_histogram(g, v, {.channels = 3}); }});
  row("clahe, 8x8 tiles", {{u8}, [](Graph& g, ValueId v) { add_clahe(g, v, 2, {8, 8}); }});
  row("integral u16", {{u16}, add_tables<false, false>});
  row("integral f32", {{f32}, add_tables<false, false>});
  row("integral f32, all three", {{f32}, add_tables<true, true>});

  Workload integrate(backend(0), {{u8}, add_tables<true, false>}, 1);
  integrate.run();
  const std::vector<Array> tables = integrate.outputs();
  Feature edge{.window = {24, 24}, .rects = {{0, 0, 24, 24, -1}, {0, 0, 12, 24, 2}}};
  const auto feature = [&](Graph& g, ValueId v) { add_feature(g, {v, v + 1, v}, edge); };
  row("feature, 2 rectangles", {{tables[0]}, feature});
  edge.normalize = true;
  row("feature, normalised", {tables, feature});

  // It reads few of the table's entries, so it has no floor.
  std::vector<Region> boxes(10'000);
  for (Region& box : boxes) box = {random.integer(0, 1800), random.integer(0, 1000), 64, 48};
  const Job box_sums{{tables[0]}, [&](Graph& g, ValueId v) { add_box_sums(g, v, boxes); }};
  const Row few_entries("box_sums, 10,000", box_sums, 32);
}

}  // namespace
}  // namespace haarness::test

int main(int argc, char** argv) try {
  using namespace haarness::test;
  fmt::print("{}; {}; microseconds a call: median (10th-90th percentile)\n",
             backend(1).description(), backend(2).description());
  const std::vector<std::string_view> asked(argv + 1, argv + argc);
  for (const auto& [name, part] : {std::pair("reductions", &reductions),
                                   {"integral", &integral},
                                   {"histograms", &histograms},
                                   {"1080p", &full_hd}}) {
    haarness::Random random(1);
    if (asked.empty() || std::ranges::count(asked, name) != 0) part(random);
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "gpu_primitives_bench: {}\n", error.what());
  return 1;
}
