// The layers under the program, used without files.
#include <gtest/gtest.h>

#include <atomic>
#include <set>
#include <thread>

#include "config/config.hpp"
#include "config/yaml.hpp"
#include "graph/ops.hpp"
#include "runtime/runner.hpp"
#include "support/backends.hpp"

namespace haarness {
namespace {

std::vector<haarness_role> roles_of(const Segment& segment) {
  std::vector<haarness_role> roles;
  roles.reserve(segment.values.size());
  for (const Graph::Value& value : segment.graph.values) roles.push_back(value.role);
  return roles;
}

TEST(Segments, OnlyWhatCrossesACutLeavesAPlan) {
  Graph graph;
  const ValueId image = graph.add_input({HAARNESS_U8, 8, 8});
  const ValueId small = add_resize(graph, image, {4, 4});
  const ValueId flat = add_equalize(graph, small);
  const ValueId tiny = add_resize(graph, flat, {2, 2});
  const ValueId stats = add_stats(graph, tiny);
  graph.export_value(stats);

  const std::vector<Segment> segments = cut_into_segments(graph, std::array{0, 0, 1, 0});
  ASSERT_EQ(segments.size(), 3);
  EXPECT_EQ(segments[0].values, (std::vector{image, small, flat}));
  EXPECT_EQ(roles_of(segments[0]),
            (std::vector<haarness_role>{HAARNESS_INPUT, HAARNESS_INTERNAL, HAARNESS_OUTPUT}));
  EXPECT_EQ(segments[1].values, (std::vector{flat, tiny}));
  EXPECT_EQ(segments[2].values, (std::vector{tiny, stats}));
  EXPECT_EQ(roles_of(segments[2]), (std::vector<haarness_role>{HAARNESS_INPUT, HAARNESS_OUTPUT}));
}

TEST(Segments, IndependentNodesOfOneBackendShareAPlan) {
  Graph graph;
  const ValueId image = graph.add_input({HAARNESS_U8, 8, 8});
  add_stats(graph, image);
  add_histogram(graph, image);
  add_integral(graph, image, {false, true, false});

  const std::vector<Segment> segments = cut_into_segments(graph, std::array{0, 1, 0});
  ASSERT_EQ(segments.size(), 2);
  EXPECT_EQ(segments[0].nodes, (std::vector{0, 2}));
  EXPECT_EQ(segments[0].graph.nodes[1].outputs, (std::vector{HAARNESS_ABSENT, 2, HAARNESS_ABSENT}));
}

// An endless source of single pixels, each its frame's number modulo 256.
class Counter final : public Source {
 public:
  explicit Counter(std::atomic<int>& frames_read) : frames_read_(frames_read) {}
  int64_t frame_count() const override { return 0; }
  std::optional<Picture> next() override { return Picture{{1, 1}}; }
  void read(const Buffer& luma) override {
    *static_cast<uint8_t*>(luma.data) = frames_read_++ % 256;
  }

 private:
  std::atomic<int>& frames_read_;
};

class Runner : public testing::Test {
 protected:
  RunSummary run(const RunHooks& hooks) {
    const Config config = read_config(parse_yaml("{backend: reference, stages: [stats]}", "test"));
    Placer placer(test::registry(), config.backend, hooks.notify);
    const Input input{"counter",
                      [this](const ShouldStop&) { return std::make_unique<Counter>(frames_read); }};
    return run_pipeline(config.pipeline, placer, {&input, 1}, hooks);
  }

  std::atomic<int> frames_read = 0;
};

TEST_F(Runner, DeliversInOrderFromAFewFramesOfMemory) {
  std::atomic<int> delivered = 0;
  std::set<const void*> images;
  const auto deliver = [&](const Record& record) {
    EXPECT_EQ(record.index, delivered);
    EXPECT_NE(record.to_json_line().find("\"sum\":" + std::to_string(delivered % 256) + ","),
              std::string::npos);
    images.insert(record.frame->image().buffer().data);
    ++delivered;
  };
  const RunSummary summary =
      run({.deliver = deliver, .should_stop = [&] { return delivered >= 500; }});
  EXPECT_EQ(summary.frames, delivered);
  EXPECT_LE(images.size(), 10);
}

TEST_F(Runner, DecodesAheadOfTheOutputAndStopsWhenThatFails) {
  const auto deliver = [&](const Record&) {
    // This would never end if decoding waited for delivery.
    while (frames_read < 5) std::this_thread::yield();
    throw std::length_error("full");
  };
  EXPECT_THROW(run({deliver}), std::length_error);
  EXPECT_LE(frames_read, 10);
}

}  // namespace
}  // namespace haarness
