#include "graph/ops.hpp"

#include <cstring>
#include <thread>

#include "check/random_image.hpp"
#include "check/trial.hpp"
#include "conformance/conformance.hpp"
#include "support/backends.hpp"

namespace haarness::test {
namespace {

// Every op but `detect`, on images of one size.
Case primitives_case(const std::vector<Array>& images) {
  Case test{"every primitive", {}, {}};
  for (const Array& image : images) test.frames.push_back({image});
  Graph& graph = test.graph;
  const ValueId input = graph.add_input(images[0].shape());
  for (const ValueId table : add_integral(graph, input, {true, true, true})) {
    graph.export_value(table);
  }
  graph.export_value(add_histogram(graph, input));
  graph.export_value(add_equalize(graph, input));
  graph.export_value(add_clahe(graph, input, 3, {8, 8}));
  for (const ValueId sums : add_projections(graph, input, true, true)) graph.export_value(sums);
  graph.export_value(add_stats(graph, input));
  graph.export_value(add_resize(graph, input, {1001, 777}));
  return test;
}

Array white(Size size) {
  Array image({HAARNESS_U8, size.width, size.height});
  std::memset(image.buffer().data, 255, Array::size_bytes(image.shape()));
  return image;
}

TEST_P(Conformance, Integral) { expect_random_cases_same(HAARNESS_OP_INTEGRAL, 60); }
TEST_P(Conformance, BoxSums) { expect_random_cases_same(HAARNESS_OP_BOX_SUMS, 20); }
TEST_P(Conformance, Feature) { expect_random_cases_same(HAARNESS_OP_FEATURE, 60); }
TEST_P(Conformance, Histogram) { expect_random_cases_same(HAARNESS_OP_HISTOGRAM, 120); }
TEST_P(Conformance, Equalize) { expect_random_cases_same(HAARNESS_OP_EQUALIZE, 40); }
TEST_P(Conformance, Clahe) { expect_random_cases_same(HAARNESS_OP_CLAHE, 60); }
TEST_P(Conformance, Stats) { expect_random_cases_same(HAARNESS_OP_STATS, 200); }
TEST_P(Conformance, Projections) { expect_random_cases_same(HAARNESS_OP_PROJECTIONS, 60); }
TEST_P(Conformance, Resize) { expect_random_cases_same(HAARNESS_OP_RESIZE, 60); }
TEST_P(Conformance, OpsThatFeedOneAnother) { expect_random_cases_same("graph", 30); }

TEST_P(Conformance, PrimitivesAt1080p) {
  Random random(1);
  expect_same_as_reference(
      primitives_case({random_scene(random, {1920, 1080}), random_scene(random, {1920, 1080})}), 1);
}

// These outputs are too large for a cache, and CPU backends write them in another way.
TEST_P(Conformance, SlowLargeTablesAndMapsOnSuccessiveFrames) {
  Random random(2);
  const Shape shape{HAARNESS_F32, 1801, 1300};
  Case test{"large tables",
            {},
            {{random_array(random, shape, true)}, {random_array(random, shape, true)}}};
  const Feature feature{
      .window = {9, 8}, .rects = {{0, 0, 9, 8, -1}, {3, 0, 3, 8, 3}}, .normalize = true};
  const PerTable<ValueId> tables =
      add_integral(test.graph, test.graph.add_input(shape), {true, true, true});
  test.graph.export_value(tables[HAARNESS_TABLE_TILTED]);
  test.graph.export_value(add_feature(test.graph, tables, feature));
  expect_same_as_reference(test, 3);
}

TEST_P(Conformance, SlowSumsPastThirtyTwoBits) {
  // The largest square with 32-bit sums; the next one; and a row whose squares pass 2^32.
  for (const Size size : {Size{2901, 2901}, Size{2903, 2903}, Size{70'001, 3}}) {
    expect_same_as_reference(primitives_case({white(size)}), 2);
  }
}

TEST_P(Conformance, ThreadsShareOneBackend) {
  const Case test = random_case("graph", 3);
  const Results expected = run_trial(open_backend("reference"), test, 0);
  const Backend& device = devices().back();
  std::vector<std::jthread> threads;
  threads.reserve(3);
  for (int seed = 0; seed < 3; ++seed) {
    threads.emplace_back([&, seed] {
      EXPECT_EQ(first_difference(test, run_trial(device, test, seed), expected), "");
    });
  }
}

TEST_P(Conformance, UnknownOpIsDeclined) {
  Graph graph;
  const Shape shape{HAARNESS_U8, 8, 8};
  graph.add_node("no_such_op", nullptr, {graph.add_input(shape)}, {shape});
  const GraphView view(graph);
  for (const Backend& device : devices()) EXPECT_TRUE(device.declines(view, 0));
}

}  // namespace
}  // namespace haarness::test
