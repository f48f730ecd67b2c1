// What holds for every op: views, plans, threads and device memory.
#include <atomic>
#include <numeric>
#include <thread>

#include "api/engines.hpp"

namespace haarness::test {
namespace {

TEST(Calls, RepeatedCallIsNotPlannedAgain) {
  const Engine engine("reference");
  for (uint8_t level = 0; level < 3; ++level) {
    const std::vector<uint8_t> pixels(100, level);
    EXPECT_EQ(engine.sum({pixels.data(), 5, 5, size_t{5} + level}).value(), 25 * level);
    for (const double high : {0, 1}) {
      EXPECT_EQ(engine.stats(pixels, {.want = Want::in_range, .high = high}).in_range,
                level <= high ? 100 : 0);
    }
    for (const int width : {2, 3}) {
      EXPECT_EQ(engine.regions(pixels, std::array{Region{0, 0, width, 1}})[0].sum.value(),
                width * level);
    }
  }
  EXPECT_EQ(engine.plans_made(), 5);
}

TEST(Calls, OnlyTheLatest64PlansAreKept) {
  const Engine engine("reference");
  const auto sum = [&](int length) { engine.sum(std::vector<uint8_t>(length)); };
  for (int length = 1; length <= 64; ++length) sum(length);
  sum(1);
  sum(65);
  sum(1);
  EXPECT_EQ(engine.plans_made(), 65);
  sum(2);
  EXPECT_EQ(engine.plans_made(), 66);
}

TEST(Calls, BadViewIsRefusedWithTheCause) {
  const Engine engine("reference");
  Image<uint16_t> words(8, 8);
  const uint16_t* data = words.elements.data();
  // The checks must not depend on whether there is a plan already.
  engine.sum(words.view());
  EXPECT_REFUSED(engine.sum({data, 8, 8, 14}), "stats: the array has a stride of 14 bytes");
  EXPECT_REFUSED(engine.sum({data, 8, 8, static_cast<size_t>(-16)}), "a stride of -16 bytes");
  EXPECT_REFUSED(engine.sum({data, 8, 8, 17}), "misaligned");
  EXPECT_REFUSED(engine.sum({words.view().shape, {HAARNESS_HOST, words.elements.data(), 1, 16}}),
                 "misaligned");
  EXPECT_REFUSED(engine.sum({data, 8, 8, 0, HAARNESS_CUDA}), "is in CUDA memory");
  EXPECT_REFUSED(engine.sum({static_cast<float*>(nullptr), 8, 8}), "null pointer");
  EXPECT_REFUSED(engine.sum({data, -1, 8}), "negative");
  EXPECT_REFUSED(engine.sum({data, 65536, 32768}), "1 to 2147483647 elements");
  EXPECT_REFUSED(engine.sum({}), "the array is missing");
  EXPECT_REFUSED(engine.sum(std::vector<double>(3)), "the input is f64");
  EXPECT_REFUSED(engine.dot(words.view(), std::vector<uint16_t>(64)), "it must be 8x8 of u16");
  EXPECT_REFUSED(engine.integral(words.view(), {Image<int32_t>(9, 9).view()}),
                 "the sum table is 9x9 of i32; it must be 9x9 of i64");
  EXPECT_REFUSED(engine.histograms(std::vector<int32_t>(3)), "needs a range");
  EXPECT_REFUSED(words.view().crop({4, 4, 5, 1}), "cannot crop");
}

TEST(Calls, OutputMayLieBesideItsInputButNotOverIt) {
  const Engine engine("reference");
  Image<uint8_t> image(16, 8);
  Image<uint8_t> expected(8, 8);
  const View left = image.view().crop({0, 0, 8, 8});
  engine.equalize(left, expected.view());
  engine.equalize(left, image.view().crop({8, 0, 8, 8}));
  EXPECT_EQ(image.pixels({8, 0, 8, 8}), expected.pixels());
  EXPECT_REFUSED(engine.equalize(left, image.view().crop({7, 0, 8, 8})),
                 "the result overlaps the image");
  EXPECT_REFUSED(engine.resize(left, image.view().crop({7, 7, 2, 1})), "overlaps");
}

TEST(Calls, BackendsAreNamedAsInAPipeline) {
  EXPECT_REFUSED(Engine("referense"), "did you mean 'reference'?");
  EXPECT_REFUSED(Engine("reference", {{{"speed", "9"}}}), "has the option 'speed'");
  const std::vector<uint8_t> pixels = {3, 3, 9};
  for (const char* name : {"auto", "counting,reference"}) {
    const Engine engine(name, {.plugin_folders = {HAARNESS_TEST_PLUGIN_DIR}});
    EXPECT_EQ(engine.histograms(pixels)[0].counts[3], 2);
    EXPECT_EQ(engine.sum(pixels).value(), 15);
  }
}

TEST(Calls, EngineWorksOnAfterABackendFails) {
  const Engine engine("counting", {{{"fault", "wait"}}, {HAARNESS_TEST_PLUGIN_DIR}});
  const std::vector<uint8_t> pixels = {3, 3, 9};
  EXPECT_THROW(engine.histograms(pixels), Error);
  EXPECT_EQ(engine.histograms(pixels)[0].counts[3], 2);
}

TEST_P(Api, ThreadsShareAnEngineAndACascade) {
  const auto cascade = open_cascade("lbpcascade_frontalface");
  Image<uint8_t> image(160, 120);
  // A dark band for the eyes and one for the mouth are face enough for raw hits.
  for (int i = 0; i < 160 * 120; ++i) {
    const int x = i % 160 % 40;
    const int y = i / 160 % 40;
    const bool eye = y / 4 == 3 && (x / 4 == 2 || x / 4 == 3 || x / 4 == 6 || x / 4 == 7);
    const bool mouth = y / 3 == 10 && x > 12 && x < 27;
    image.at(i % 160, i / 160) =
        (eye || mouth ? 40 : 220 - 2 * std::abs(x - 20)) + image.at(i % 160, i / 160) % 8;
  }
  const DetectOptions raw{.min_neighbors = 0};
  const std::vector<Box> expected = Engine("reference").detect(image.view(), cascade, raw);
  ASSERT_FALSE(expected.empty());
  on_each_device([&](const Engine& engine) {
    std::vector<std::jthread> threads;
    for (int thread = 1; thread <= 4; ++thread) {
      threads.emplace_back([&, thread] {
        EXPECT_TRUE(engine.detect(image.view(), cascade, raw) == expected);
        // More lengths than there are plans, so that some are dropped meanwhile.
        for (int length = 1; length < 80; ++length) {
          EXPECT_EQ(engine.sum(std::vector<int32_t>(length, thread)).value(), length * thread);
        }
      });
    }
  });
}

TEST_P(Api, DeviceMemoryGivesWhatHostMemoryDoes) {
  on_each_device([](const Engine& engine) {
    const haarness_memory memory = engine.device_memory();
    Image<uint8_t> image(70, 50);
    const Allocation uploaded = engine.allocate(image.view().shape, memory);
    engine.copy(image.view(), uploaded.view);
    const Region part{3, 5, 61, 40};
    const View on_host = image.view().crop(part);
    const View on_device = uploaded.view.crop(part);

    Image<uint8_t> expected(61, 40);
    Image<uint8_t> found(61, 40, 2);
    const Allocation result = engine.allocate(on_host.shape, memory);
    Engine("reference").clahe(on_host, expected.view(), 2, {3, 2});
    engine.clahe(on_device, result.view, 2, {3, 2});
    engine.copy(result.view, found.view());
    EXPECT_EQ(found.pixels(), expected.pixels());

    const std::vector<uint8_t> pixels = image.pixels(part);
    EXPECT_EQ(engine.sum(on_device).value(), std::accumulate(pixels.begin(), pixels.end(), 0));
    const Allocation counts = engine.allocate({HAARNESS_I32, 2, 1}, memory);
    engine.histogram(on_device, counts.view, {.bins = 2});
    EXPECT_EQ(engine.sum(counts.view).value(), 61 * 40);

    Stream stream = Stream::parse("stages: [stats: {values: difference}]", {engine});
    stream.push(on_device);
    EXPECT_EQ(stream.push(result.view).stats("stats")[0].difference.value(),
              engine.stats(on_host, {Want::difference, {}, expected.view()}).difference.value());
  });
}

}  // namespace
}  // namespace haarness::test
