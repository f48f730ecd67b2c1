// What the conformance cases cannot show of the kernels for deep data: their floats add up exactly
// in any order, and their devices have f64.
#include "ops/general.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "check/random.hpp"
#include "check/trial.hpp"
#include "core/error.hpp"
#include "graph/ops.hpp"
#include "support/backends.hpp"

namespace haarness::test {
namespace {

Case rounding_case(Size size) {
  const Array image({HAARNESS_F32, size.width, size.height});
  Random random(1);
  std::generate_n(image.plane<float>()[0], sdk::element_count(image.shape()),
                  [&] { return std::ldexp(random.real(-1, 1), random.integer(-30, 30)); });
  Case test{"floats whose sums round", {}, {{image}, {image}}};
  Graph& graph = test.graph;
  const ValueId input = graph.add_input(image.shape());
  add_stats(graph, input);
  add_stats(graph, input, {.wanted = HAARNESS_WANT_SUM});
  add_stats(graph, input, {.wanted = HAARNESS_WANT_DOT, .other = input});
  add_stats(graph, input, {.grid = {3, 1}});
  add_projections(graph, input, true, true);
  add_integral(graph, input, {true, true, true});
  for (ValueId id = 0; id < std::ssize(graph.values); ++id) graph.export_value(id);
  return test;
}

class FloatSums : public testing::TestWithParam<const char*> {};

TEST_P(FloatSums, RepeatWhateverTheBuffersOffsetsAndStrides) {
  std::optional<Backend> backend;
  try {
    backend = open_backend(GetParam());
  } catch (const Error& error) {
    GTEST_SKIP() << error.what();
  }
  for (const Size size : {Size{300, 70}, Size{301, 70}, Size{20'001, 1}}) {
    const Case test = rounding_case(size);
    const Results first = run_trial(*backend, test, 0);
    // Or else the order would not matter here either.
    EXPECT_NE(first_difference(test, first, run_trial(open_backend("reference"), test, 0)), "");
    for (int seed = 1; seed < 12; ++seed) {
      EXPECT_EQ(first_difference(test, run_trial(*backend, test, seed), first), "") << seed;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, FloatSums, testing::Values("cuda", "opencl"),
                         [](const auto& instance) { return instance.param; });

// For stats, projections, integral, box_sums and feature in turn, an x if the device declines it.
std::string declined(haarness_type type, bool has_f64, bool keeps_denormals) {
  Graph graph;
  const ValueId image = graph.add_input({type, 8, 8});
  add_stats(graph, image);
  add_projections(graph, image, true, true);
  const PerTable<ValueId> tables = add_integral(graph, image, {true, false, false});
  add_box_sums(graph, tables[0], {{0, 0, 2, 2}});
  add_feature(graph, tables, {.window = {2, 2}, .rects = {{0, 0, 1, 1, 1}}});
  const GraphView view(graph);
  const gpu::Traits traits{
      .description = "", .has_f64 = has_f64, .keeps_denormals = keeps_denormals};
  std::string marks;
  for (int index = 0; index < view.get()->node_count; ++index) {
    const sdk::Node node(*view.get(), index);
    marks += gpu::general_kind_of(node)->declines(node, traits) ? 'x' : '-';
  }
  return marks;
}

TEST(GeneralOps, AreDeclinedOnlyWhereTheDevicesFloatsFallShort) {
  EXPECT_EQ(declined(HAARNESS_F32, true, true), "-----");
  EXPECT_EQ(declined(HAARNESS_F32, false, true), "xxxxx");
  EXPECT_EQ(declined(HAARNESS_F32, true, false), "xxx--");
  EXPECT_EQ(declined(HAARNESS_U16, false, false), "----x");
}

}  // namespace
}  // namespace haarness::test
