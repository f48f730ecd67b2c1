// Times the cuda backend's primitives beside NPP and CUB, with the data on the device. Each side
// replays a graph of many calls in a row, every call with an image and outputs of its own. Every
// result, the peers' too, is checked against the reference backend.
#include <fmt/format.h>

#include <cmath>
#include <cstring>

#include "check/random.hpp"
#include "core/error.hpp"
#include "gpu/peers.hpp"
#include "gpu/samples.hpp"
#include "support/backends.hpp"
#include "support/media.hpp"
#include "support/one_plan.hpp"

namespace haarness::test {
namespace {

constexpr int calls = 64;
constexpr int distinct_images = 4;

using AddOps = void (*)(Graph&, ValueId);

bool same_bytes(const Array& a, const Array& b) {
  return std::memcmp(a.buffer().data, b.buffer().data, Array::size_bytes(b.shape())) == 0;
}

// Whether a peer's output says what the reference's does. NPP's positions differ on ties.
bool peer_agrees(Peer peer, const Array& image, const Array& actual, const Array& expected) {
  const size_t pixels = sdk::element_count(image.shape());
  const int64_t* exact = expected.plane<int64_t>()[0];
  const double* reals = actual.plane<double>()[0];
  if (peer == Peer::widen) {
    const uint8_t* levels = image.plane<uint8_t>()[0];
    return std::equal(levels, levels + pixels, actual.plane<int32_t>()[0]);
  }
  if (peer == Peer::npp_stats) {
    const uint8_t* extremes = actual.plane<uint8_t>()[0] + 32;
    return std::abs(reals[0] * pixels - exact[HAARNESS_STAT_SUM]) < 1e-3 * pixels &&
           extremes[0] == exact[HAARNESS_STAT_MIN] && extremes[1] == exact[HAARNESS_STAT_MAX];
  }
  if (expected.shape().type != HAARNESS_I64) return same_bytes(actual, expected);
  return std::equal(exact, exact + sdk::element_count(expected.shape()), reals);
}

// One op, applied to each of `calls` images on the device.
class Work {
 public:
  Work(const Backend& cuda, std::span<const Array> images, AddOps add_ops)
      : cuda_(cuda), images_(images) {
    for (const Array& image : images) {
      expected_.emplace_back(open_backend("reference"), image.shape(), add_ops).run(image);
    }
    for (int call = 0; call < calls; ++call) add_ops(graph_, graph_.add_input(images[0].shape()));
    values_per_call_ = static_cast<int>(graph_.values.size()) / calls;
    for (ValueId id = 0; id < std::ssize(graph_.values); ++id) {
      graph_.export_value(id);
      arrays_.push_back(cuda.allocate(graph_.values[id].shape, HAARNESS_CUDA));
      buffers_.push_back(arrays_.back().buffer());
      if (id % values_per_call_ != 0) continue;
      const Array& image = images[id / values_per_call_ % images.size()];
      cuda.copy(image.shape(), image.buffer(), buffers_[id]);
    }
  }

  Samples time_backend() {
    Plan plan(cuda_, graph_);
    const auto run = [&] {
      plan.submit(0, buffers_);
      plan.wait(0);
    };
    return checked("cuda", run, [](const Array&, const Array& actual, const Array& expected) {
      return same_bytes(actual, expected);
    });
  }

  Samples time_peer(Peer peer) {
    std::vector<PeerCall> list;
    for (size_t id = 0; id < buffers_.size(); ++id) {
      if (id % values_per_call_ == 0) {
        list.push_back({buffers_[id].data, {}});
      } else {
        list.back().outputs.push_back(buffers_[id].data);
      }
    }
    return checked("a peer", record_peer(peer, images_[0].shape(), list),
                   std::bind_front(peer_agrees, peer));
  }

 private:
  // Spoils the outputs of the last few calls first, and checks them afterwards.
  template <class Run, class Agrees>
  Samples checked(const char* who, const Run& run, const Agrees& agrees) {
    const auto for_each_output = [&](const auto& visit) {
      for (int call = calls - distinct_images; call < calls; ++call) {
        for (int i = 1; i < values_per_call_; ++i) {
          const Array& output = arrays_[call * values_per_call_ + i];
          visit(output, Array(output.shape()), call % images_.size(), i - 1);
        }
      }
    };
    for_each_output([&](const Array& output, const Array& copy, size_t, int) {
      std::memset(copy.buffer().data, 0x5a, Array::size_bytes(copy.shape()));
      cuda_.copy(copy.shape(), copy.buffer(), output.buffer());
    });
    Samples samples(21, calls, run);
    for_each_output([&](const Array& output, const Array& copy, size_t image, int index) {
      cuda_.copy(copy.shape(), output.buffer(), copy.buffer());
      if (!agrees(images_[image], copy, expected_[image].output(index))) {
        throw Error(Fault::failed, fmt::format("{} differs from the reference backend", who));
      }
    });
    return samples;
  }

  Backend cuda_;
  std::span<const Array> images_;
  std::vector<OnePlan> expected_;
  Graph graph_;
  int values_per_call_ = 0;
  std::vector<Array> arrays_;
  std::vector<Buffer> buffers_;
};

template <class Pixel>
std::vector<Array> make_images(Size size, const Pixel& pixel) {
  std::vector<Array> images;
  for (int i = 0; i < distinct_images; ++i) {
    const auto plane =
        images.emplace_back(Shape{HAARNESS_U8, size.width, size.height}).plane<uint8_t>();
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) plane[y][x] = pixel(i, x, y);
    }
  }
  return images;
}

void compare_at(const Backend& cuda, Size size, const std::vector<Array>& frames) {
  const auto real = make_images(size, [&](int i, int x, int y) {
    const Plane<uint8_t> frame = frames[4 * i].plane<uint8_t>();
    return frame[y % frame.height][x % frame.width];
  });
  Random random(1);
  const auto noise = make_images(size, [&](int, int, int) { return random.integer(0, 255); });
  const auto constant = make_images(size, [](int i, int, int) { return 100 + i; });

  const auto compare = [&](const char* name, const std::vector<Array>& images, AddOps add_ops,
                           std::initializer_list<std::pair<const char*, Peer>> peers) {
    Work work(cuda, images, add_ops);
    const Samples own = work.time_backend();
    for (const auto& [peer_name, peer] : peers) {
      const Samples other = work.time_peer(peer);
      fmt::print("{:>4}x{:<4} {:<20} cuda {:>18}  {:<5} {:>20}  {:5.2f}x its speed\n", size.width,
                 size.height, name, own.text(), peer_name, other.text(),
                 other.median() / own.median());
    }
  };
  compare("integral", real, [](Graph& g, ValueId v) { add_integral(g, v, {true, false, false}); },
          {{"NPP", Peer::npp_integral}, {"floor", Peer::widen}});
  compare("integral + squares", real,
          [](Graph& g, ValueId v) { add_integral(g, v, {true, true, false}); },
          {{"NPP", Peer::npp_integral_squares}});
  const AddOps histogram = [](Graph& g, ValueId v) { add_histogram(g, v); };
  compare("histogram, real", real, histogram, {{"CUB", Peer::cub_histogram}});
  compare("histogram, random", noise, histogram, {{"CUB", Peer::cub_histogram}});
  compare("histogram, constant", constant, histogram, {{"CUB", Peer::cub_histogram}});
  compare("stats", real, [](Graph& g, ValueId v) { add_stats(g, v); }, {{"NPP", Peer::npp_stats}});
}

}  // namespace
}  // namespace haarness::test

int main() try {
  using namespace haarness::test;
  const haarness::Backend cuda = open_backend("cuda");
  fmt::print("{}; microseconds a call: median (10th-90th percentile)\n", cuda.description());
  const std::vector<haarness::Array> frames = headline_frames();
  compare_at(cuda, {1920, 1080}, frames);
  compare_at(cuda, {3840, 2160}, frames);
} catch (const std::exception& error) {
  fmt::print(stderr, "gpu_ops_bench: {}\n", error.what());
  return 1;
}
