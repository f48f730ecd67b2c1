// Each primitive on one thread, through the public C++ interface, beside OpenCV and the floor.
#include <opencv2/imgproc.hpp>

#include <cmath>
#include <cstring>
#include <map>
#include <stdexcept>

#include "bench/bench.hpp"
#include "bench/floor.hpp"
#include "bench/primitive_list.hpp"
#include "oracle/opencv.hpp"
#include "support/media.hpp"

namespace haarness::bench {
namespace {

constexpr int frame_count = 4;

// Real frames, in the op's type. Floats hold whole numbers, so their sums can be compared exactly.
struct Frames {
  std::vector<Array> arrays;
  std::vector<View> views;
  std::vector<cv::Mat> mats;

  Frames(std::span<const Array> originals, const Shape& shape) {
    const int depth = shape.type == HAARNESS_U8    ? CV_8U
                      : shape.type == HAARNESS_U16 ? CV_16U
                      : shape.type == HAARNESS_I32 ? CV_32S
                                                   : CV_32F;
    for (const Array& original : originals) {
      cv::Mat resized;
      cv::resize(test::as_mat(original), resized, {shape.width, shape.height});
      views.emplace_back(shape, arrays.emplace_back(shape).buffer());
      mats.push_back(test::as_mat(arrays.back(), depth));
      resized.convertTo(mats.back(), depth, depth == CV_16U ? 257 : 1);
    }
    // The last frame's partner is the first.
    views.push_back(views[0]);
    mats.push_back(mats[0]);
  }
};

struct Results {
  std::vector<Array> arrays;
  std::vector<MutableView> views;

  Results(const Primitive& op, const Shape& input) {
    for (const Shape& shape : op.outputs ? op.outputs(input) : std::vector<Shape>()) {
      views.emplace_back(shape, arrays.emplace_back(shape).buffer());
    }
  }
};

void check(const Primitive& op, const Engine& engine, Primitive::Inputs inputs,
           const Results& ours) {
  const Results expected(op, inputs[0].shape);
  bool same =
      op.ours(engine, inputs, ours.views) == op.ours(Engine("reference"), inputs, expected.views);
  for (size_t i = 0; i < ours.views.size(); ++i) {
    same = same && std::memcmp(ours.views[i].buffer.data, expected.views[i].buffer.data,
                               Array::size_bytes(ours.views[i].shape)) == 0;
  }
  if (!same) throw std::runtime_error(op.name + " differs from reference");
}

// Our time, how many times as fast as OpenCV that is, and how many times the floor.
std::string measure(const Primitive& op, const Engine& engine, std::span<const Array> originals,
                    Size size) {
  const Shape shape{op.type, size.width, size.height};
  const Frames frames(originals, shape);
  const Results results(op, shape);
  const auto inputs = [&](int frame) {
    return std::span(frames.views).subspan(frame, op.input_count);
  };
  check(op, engine, inputs(0), results);

  std::array<cv::Mat, 4> their_results;
  const int repeats = frame_count * std::max(1, 300'000 / (size.width * size.height));
  Samples ours;
  Samples theirs;
  std::map<Moving, Samples> floors;
  // Each contender first gets the caches into its own steady state.
  const auto sample = [&](Samples& samples, const auto& run) {
    int frame = 0;
    const auto next = [&] { run(frame++ % frame_count); };
    for (int i = 0; i < 2 * frame_count; ++i) next();
    samples.time(next, repeats);
  };
  for (int round = 0; round < (size.width < 1000 ? 15 : size.width < 2000 ? 7 : 3); ++round) {
    sample(ours, [&](int frame) { op.ours(engine, inputs(frame), results.views); });
    for (const Moving way : {Moving::plainly, Moving::prefetching, Moving::streaming}) {
      sample(floors[way], [&](int frame) { move_bytes(inputs(frame), results.views, way); });
    }
    if (!op.theirs) continue;
    sample(theirs, [&](int frame) { op.theirs(&frames.mats[frame], their_results.data()); });
  }
  double floor = INFINITY;
  for (const auto& [way, samples] : floors) floor = std::min(floor, samples.median());
  return fmt::format("{}, {}, {:.2f}f", ours.text(),
                     op.theirs ? fmt::format("{:.1f}x", theirs.median() / ours.median()) : "-",
                     ours.median() / floor);
}

}  // namespace

void primitives(const std::string& filter) {
  cv::setNumThreads(1);
  const Engine engine("openmp", {.settings = {{"threads", "1"}}});
  const std::vector<Array> originals = test::gray_frames("videos/crowd_1080p.mp4", frame_count, 6);
  fmt::print(
      "{}. Each cell: the time, the speed against OpenCV {} (x), and the time against the memory "
      "floor (f).\n\n| op | type | 64x64 | 640x480 | 1080p | 4K |\n|---|---|---|---|---|---|\n",
      engine.description(), CV_VERSION);
  for (const Primitive& op : primitive_list()) {
    std::string row = fmt::format("| {} | {} |", op.name, type_name(op.type));
    if (row.find(filter) == std::string::npos) continue;
    for (const Size size : {Size{64, 64}, {640, 480}, {1920, 1080}, {3840, 2160}}) {
      row += fmt::format(" {} |", measure(op, engine, originals, size));
    }
    fmt::print("{}\n", row);
  }
}

}  // namespace haarness::bench
