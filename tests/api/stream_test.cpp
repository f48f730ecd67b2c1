#include <cmath>

#include "api/engines.hpp"

namespace haarness::test {
namespace {

TEST_P(Api, StreamWritesArraysIntoTheCallersMemory) {
  on_each_device([](const Engine& engine) {
    Stream stream = Stream::parse(
        "stages: [gray, equalize, integral: {tables: [sum, squares]}, regions: {grid: 1}]",
        {.engine = engine, .outputs = {"equalize", "integral.sum", "gray"}});
    Image<uint8_t> image(33, 9);
    Image<uint8_t> flat(33, 9, 2);
    Image<uint8_t> same(33, 9, 3);
    Image<int32_t> sums(34, 10);
    EXPECT_EQ(stream.output_shapes(image.view().shape)[1], sums.view().shape);
    const FrameResults results =
        stream.push(image.view(), {{flat.view(), sums.view(), same.view()}});

    Image<uint8_t> expected(33, 9, 2);
    engine.equalize(image.view(), expected.view());
    EXPECT_EQ(flat.elements, expected.elements) << "the padding is included";
    EXPECT_EQ(same.pixels(), image.pixels());
    EXPECT_EQ(sums.at(33, 9), engine.sum(flat.view()).value());
    EXPECT_EQ(results.regions("regions")[0].sum.value(), sums.at(33, 9));
  });
}

TEST_P(Api, StreamComparesWithEarlierFramesThoughTheCallerReusesItsBuffer) {
  on_each_device([](const Engine& engine) {
    Stream stream = Stream::parse(
        "stages: [stats: {name: step, values: difference}, stats: {name: drift, against: first},"
        " resize: {size: 1}, stats: {name: small, values: difference}]",
        {engine});
    std::vector<uint8_t> pixels;
    const auto push = [&](int length, uint8_t level) {
      pixels.assign(length, level);
      const FrameResults results = stream.push(pixels);
      std::string differences;
      for (const char* stage : {"step", "drift", "small"}) {
        differences += results.stats(stage)[0].difference.to_string() + " ";
      }
      return differences;
    };
    EXPECT_EQ(push(10, 1), "nan nan nan ");
    EXPECT_EQ(push(10, 4), "30 30 3 ");
    EXPECT_EQ(push(10, 9), "50 80 5 ");
    stream.restart();
    EXPECT_EQ(push(10, 20), "nan nan nan ");
    EXPECT_EQ(push(10, 21), "10 10 1 ");
    EXPECT_EQ(push(5, 21), "nan nan nan ");
    EXPECT_EQ(push(5, 23), "10 10 2 ");
  });
}

TEST(Streams, ResultsOutliveLaterFramesAndTheStream) {
  const FrameResults first = [] {
    Stream stream = Stream::open(
        "levels", {.settings = {"histogram.bins=2", "stats.values=sum"}, .source = "camera"});
    FrameResults results = stream.push(std::vector<uint8_t>{1, 2, 200}, {.time = 0.5});
    for (int frame = 0; frame < 3; ++frame) stream.push(std::vector<uint8_t>(3));
    return results;
  }();
  EXPECT_EQ(first.json(), R"({"source":"camera","frame":0,"time":0.5,"width":3,"height":1,)"
                          R"("histogram":[2,1],"stats":{"sum":203}})");
}

TEST(Streams, ColourComesBesideTheImage) {
  Stream stream = Stream::parse("{backend: reference, stages: [histogram: {input: rgb}]}");
  const std::vector<uint8_t> gray = {0};
  EXPECT_EQ(stream.push(gray, {.rgb = std::vector<uint8_t>{7, 8, 9}})
                .histograms("histogram")[2]
                .counts[9],
            1);
  EXPECT_REFUSED(stream.push(gray), "the rgb image is missing; it must be 3x1 of u8");
}

TEST(Streams, MistakesAreRefusedWithTheCause) {
  EXPECT_REFUSED(Stream::parse("stages: [gray: {save: a.png}]"), "writes no files");
  EXPECT_REFUSED(Stream::parse("stages: [equalize]", {.outputs = {"equalise"}}),
                 "did you mean 'equalize'?");
  Stream stream = Stream::parse("stages: [equalize, stats]", {.outputs = {"equalize"}});
  std::vector<uint8_t> pixels(4);
  std::vector<uint8_t> result(4);
  EXPECT_REFUSED(stream.push(pixels), "0 outputs are given");
  EXPECT_REFUSED(stream.push(pixels, {{pixels}}), "equalize overlaps the image");
  EXPECT_REFUSED(stream.push(std::vector<float>(4), {{result}}),
                 "pipeline:1:10: equalize: the input is f32; it must be u8");
  EXPECT_REFUSED(stream.push(pixels, {{result}}).boxes("stats"), "gives no boxes");
}

}  // namespace
}  // namespace haarness::test
