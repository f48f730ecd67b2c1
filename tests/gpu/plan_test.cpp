// The launch plan on an OpenCL device that is made weaker than it is, or made to fail.
#include <gmock/gmock.h>

#include "backend.hpp"
#include "check/random_image.hpp"
#include "detect/geometry.hpp"
#include "gpu/opencl_fixture.hpp"
#include "support/backends.hpp"
#include "support/one_plan.hpp"

namespace haarness::test {
namespace {

using testing::HasSubstr;
using testing::Optional;
using testing::ThrowsMessage;

// What a test sets, and what it observes.
struct Controls {
  gpu::Traits traits;
  size_t largest_allocation = SIZE_MAX;
  bool lost = false;
  int allocations = 0;
  int loads = 0;
  std::vector<gpu::Launch> searches = {};  // of the last load
};

class WatchedQueue : public gpu::Queue {
 public:
  WatchedQueue(std::unique_ptr<gpu::Queue> real, Controls& controls)
      : real_(std::move(real)), controls_(&controls) {}

  void copy(size_t row_bytes, int rows, const Buffer& from, const Buffer& to) override {
    real_->copy(row_bytes, rows, from, to);
  }
  void load(std::vector<gpu::Launch> launches) override {
    ++controls_->loads;
    controls_->searches = launches;
    std::erase_if(controls_->searches, [](const auto& launch) { return launch.local_bytes == 0; });
    real_->load(std::move(launches));
  }
  void run() override { real_->run(); }
  void drain() noexcept override { real_->drain(); }
  void finish() override {
    real_->finish();
    opencl::check(controls_->lost ? CL_OUT_OF_RESOURCES : CL_SUCCESS, "finish");
  }

 private:
  std::unique_ptr<gpu::Queue> real_;
  Controls* controls_;
};

class WatchedDevice : public gpu::Device {
 public:
  WatchedDevice(const cl::Device& real, Controls& controls)
      : real_(opencl::open_device(real)), controls_(&controls) {}

  const gpu::Traits& traits() const override { return controls_->traits; }
  void* allocate(haarness_memory memory, size_t bytes) override {
    ++controls_->allocations;
    return real_->allocate(memory, bytes > controls_->largest_allocation ? size_t{1} << 50 : bytes);
  }
  void release(haarness_memory memory, void* data) noexcept override {
    real_->release(memory, data);
  }
  std::unique_ptr<gpu::Queue> make_queue() override {
    return std::make_unique<WatchedQueue>(real_->make_queue(), *controls_);
  }

 private:
  std::unique_ptr<gpu::Device> real_;
  Controls* controls_;
};

// One stage of `stumps` stumps, which passes every window that has contrast.
std::shared_ptr<const Cascade> passing_cascade(int stumps, float threshold = 0) {
  const haarness_split split{{{0, 0, 8, 8, -1}, {0, 0, 4, 8, 2}}, 2, 0, threshold, {}, 0, -1};
  const Cascade::Stage stage{std::vector<Cascade::Tree>(stumps, {{split}, {1, 2}}), 0};
  return std::make_shared<const Cascade>(HAARNESS_HAAR, Size{8, 8}, std::vector{stage});
}

class GpuPlan : public OpenCl {
 protected:
  void SetUp() override {
    OpenCl::SetUp();
    if (IsSkipped()) return;
    controls.traits = opencl::traits_of(device);
    backend = std::make_unique<gpu::Backend>(std::make_unique<WatchedDevice>(device, controls));
  }

  // Node 0 is `detect`, 1 `equalize` and 2 `histogram`.
  void describe(std::shared_ptr<const Cascade> cascade) {
    search = std::make_shared<const Search>(std::move(cascade), size, SearchOptions{});
    Graph graph;
    const ValueId image = graph.add_input(scene.shape());
    graph.export_value(add_detect(graph, image, search));
    add_histogram(graph, add_equalize(graph, image));
    view = std::make_unique<GraphView>(graph);
  }
  std::optional<std::string> declines(int node) const {
    return backend->declines({*view->get(), node});
  }
  void make_plan(std::shared_ptr<const Cascade> cascade) {
    describe(std::move(cascade));
    plan = backend->plan(*view->get(), 2);
  }

  void run(int slot, const Array& image) {
    const std::array<Buffer, 4> buffers{image.buffer()};
    plan->submit(slot, {sizeof(haarness_frame), buffers.data()});
    plan->wait(slot);
  }
  size_t hit_count(int slot) const { return plan->list(slot, 1).count; }

  void expect_reference_hits(int slot, const Array& image) {
    OnePlan reference(open_backend("reference"), image.shape(),
                      [&](Graph& graph, ValueId input) { add_detect(graph, input, search); });
    const std::span expected = reference.run(image).hits();
    ASSERT_FALSE(expected.empty());
    ASSERT_EQ(hit_count(slot), expected.size());
    const auto* hits = static_cast<const haarness_hit*>(plan->list(slot, 1).items);
    EXPECT_TRUE(search->detections({hits, expected.size()}) == search->detections(expected));
  }

  // A black frame with one bright pixel has few windows with contrast.
  Array sparse() const {
    Array image(scene.shape());
    std::fill_n(image.plane<uint8_t>()[0], size.width * size.height, 0);
    image.plane<uint8_t>()[50][50] = 255;
    return image;
  }

  const Size size{400, 300};
  Random random{7};
  const Array scene = random_scene(random, size);
  Controls controls;
  std::unique_ptr<gpu::Backend> backend;
  std::shared_ptr<const Search> search;
  std::unique_ptr<GraphView> view;
  std::unique_ptr<sdk::Plan> plan;
};

TEST_F(GpuPlan, WithoutF64OnlyTheOpsThatNeedItAreDeclined) {
  controls.traits.has_f64 = false;
  describe(passing_cascade(1));
  EXPECT_THAT(declines(0), Optional(HasSubstr("no 64-bit floating point")));
  EXPECT_THAT(declines(1), Optional(HasSubstr("no 64-bit floating point")));
  EXPECT_EQ(declines(2), std::nullopt);
}

TEST_F(GpuPlan, WithoutDenormalsOnlyCascadesThatNeedThemAreDeclined) {
  controls.traits.keeps_denormals = false;
  describe(passing_cascade(1, 1e-40F));
  EXPECT_THAT(declines(0), Optional(HasSubstr("smallest numbers")));
  describe(passing_cascade(1, 1e-4F));
  EXPECT_EQ(declines(0), std::nullopt);
}

TEST_F(GpuPlan, FramesAllocateNothingOnceTheHitsFit) {
  make_plan(passing_cascade(1));
  const int planned = controls.allocations;
  run(0, scene);
  expect_reference_hits(0, scene);
  EXPECT_GT(controls.allocations, planned);
  controls.allocations = controls.loads = 0;
  for (const Array& image : {sparse(), scene}) {
    run(0, image);
    expect_reference_hits(0, image);
  }
  EXPECT_EQ(controls.allocations, 0);
  EXPECT_EQ(controls.loads, 0);
}

TEST_F(GpuPlan, ShortageOfMemoryShowsWhilePlanning) {
  controls.largest_allocation = 100'000;
  EXPECT_THAT([&] { make_plan(passing_cascade(1)); },
              ThrowsMessage<sdk::Failure>(HasSubstr("out of memory")));
}

TEST_F(GpuPlan, HitsThatFindNoMemoryFailTheFrameAndNoOther) {
  make_plan(passing_cascade(1));
  controls.largest_allocation = 0;
  EXPECT_THAT([&] { run(0, scene); }, ThrowsMessage<sdk::Failure>(HasSubstr("out of memory")));
  EXPECT_EQ(hit_count(0), 0);
  run(0, sparse());
  expect_reference_hits(0, sparse());
}

TEST_F(GpuPlan, LostDeviceLeavesEarlierResults) {
  make_plan(passing_cascade(1));
  run(0, sparse());
  controls.lost = true;
  EXPECT_THAT([&] { run(1, scene); }, ThrowsMessage<sdk::Failure>(HasSubstr("device was lost")));
  expect_reference_hits(0, sparse());
}

TEST_F(GpuPlan, SmallDeviceGetsShortLaunchesThatFitItsLocalMemory) {
  controls.traits.compute_units = 1;
  controls.traits.local_bytes = controls.traits.unit_local_bytes = 32 << 10;
  constexpr int stumps = 1000;
  make_plan(passing_cascade(stumps));
  run(0, sparse());
  expect_reference_hits(0, sparse());
  const double windows = sdk::work_items({*view->get(), 0});
  ASSERT_GT(windows * stumps, gpu::max_unit_splits);
  EXPECT_GE(controls.searches.size(), windows * stumps / gpu::max_unit_splits);
  for (const gpu::Launch& launch : controls.searches) EXPECT_LT(launch.local_bytes, 29 << 10);
}

}  // namespace
}  // namespace haarness::test
