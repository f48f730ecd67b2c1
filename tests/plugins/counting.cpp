// A backend with the single op `histogram`, which can be told to go wrong. Like a GPU, it works
// after `submit` has returned.
#include <haarness/sdk/arrays.hpp>
#include <haarness/sdk/backend.hpp>

#include <algorithm>

namespace {

namespace sdk = haarness::sdk;

struct Script {
  explicit Script(const sdk::Request& request)
      : fault(request.setting("fault").value_or(request.automatic() ? "absent" : "none")),
        at_frame(std::stoi(request.setting("at_frame").value_or("0"))),
        slots(std::stoi(request.setting("slots").value_or("1"))) {}

  void fail_in(std::string_view step) const {
    if (fault == step) throw std::runtime_error("the device broke in " + fault);
  }

  std::string fault;
  int at_frame;
  int slots;
};

class CountingPlan : public sdk::Plan {
 public:
  CountingPlan(const haarness_graph& graph, int slots, const Script& script)
      : graph_(graph), script_(script), slots_(slots) {}

  void submit(int slot, const haarness_frame& frame) override {
    if (!slots_.at(slot).empty()) throw std::logic_error("the slot is busy");
    if (submitted_++ == script_.at_frame) script_.fail_in("submit");
    slots_[slot].assign(frame.buffers, frame.buffers + graph_.value_count);
  }

  void wait(int slot) override {
    const std::vector<haarness_buffer> buffers = std::move(slots_.at(slot));
    if (buffers.empty()) throw std::logic_error("the slot is idle");
    if (awaited_++ == script_.at_frame) script_.fail_in("wait");
    for (int index = 0; index < graph_.node_count; ++index) {
      const sdk::Node node(graph_, index);
      if (graph_.values[node.output()]->role == HAARNESS_INTERNAL) continue;
      const sdk::Plane<const uint8_t> image(node.input_shape(), buffers[node.input()]);
      int32_t* counts = sdk::Plane<int32_t>(node.output_shape(), buffers[node.output()])[0];
      std::fill_n(counts, 256, script_.fault == "wrong" ? 1 : 0);
      for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) ++counts[image[y][x]];
      }
    }
  }

 private:
  const haarness_graph& graph_;
  const Script& script_;
  std::vector<std::vector<haarness_buffer>> slots_;
  int submitted_ = 0;
  int awaited_ = 0;
};

class Counting : public sdk::Backend {
 public:
  static constexpr const char* faults[] = {"none",   "absent", "open",  "plan",
                                           "submit", "wait",   "wrong", nullptr};
  static constexpr haarness_option options[] = {
      {"fault", "what goes wrong", faults, 0, 0},
      {"at_frame", "when submit or wait fails", nullptr, 0, 1000},
      {"slots", "frames in flight", nullptr, 1, 16},
      {"start_ms", "the start-up time to estimate", nullptr, 0, 1'000'000}};

  static std::vector<sdk::Device> devices() {
    return {{"sound", "fault", "none"}, {"miscounting", "fault", "wrong"}};
  }
  static sdk::Cost estimate(const sdk::Request& request, const haarness_graph& /*graph*/) {
    return {std::stoi(request.setting("start_ms").value_or("0")) / 1e3, 0};
  }

  explicit Counting(const sdk::Request& request) : script_(request) {
    if (script_.fault == "absent") throw sdk::Failure(HAARNESS_UNAVAILABLE, "there is no device");
    script_.fail_in("open");
  }

  const std::string& description() const override { return description_; }
  int slots() const override { return script_.slots; }

  std::optional<std::string> declines(const sdk::Node& node) const override {
    if (node.op() != HAARNESS_OP_HISTOGRAM) return "it only counts";
    const auto& params = node.params<haarness_histogram_params>();
    const haarness_shape image = node.input_shape();
    const bool is_whole = params.region_count == 1 && params.regions[0].width == image.width &&
                          params.regions[0].height == image.height;
    if (image.type == HAARNESS_U8 && is_whole && node.input(1) == HAARNESS_ABSENT) {
      return std::nullopt;
    }
    return "it only counts all the pixels of an 8-bit gray image";
  }

  std::unique_ptr<sdk::Plan> plan(const haarness_graph& graph, int slots) override {
    script_.fail_in("plan");
    return std::make_unique<CountingPlan>(graph, slots, script_);
  }

 private:
  Script script_;
  std::string description_ = "for tests";
};

}  // namespace

const haarness_plugin* haarness_plugin_entry() {
  return sdk::backend_plugin<Counting>("counts gray levels");
}
