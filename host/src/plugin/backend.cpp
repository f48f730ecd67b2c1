#include "plugin/backend.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "core/error.hpp"
#include "core/nearest_name.hpp"
#include "plugin/status.hpp"

namespace haarness {
namespace {

// A haarness_request that points into `settings`.
class Request {
 public:
  Request(const Settings& settings, bool automatic) {
    for (const auto& [name, value] : settings) settings_.push_back({name.c_str(), value.c_str()});
    request_ = {sizeof request_, settings_.data(), static_cast<int32_t>(settings_.size()),
                automatic ? 1 : 0};
  }
  const haarness_request* get() const { return &request_; }

 private:
  std::vector<haarness_setting> settings_;
  haarness_request request_{};
};

// The end of a message on why `value` will not do, or nothing if it will.
std::optional<std::string> objection(const haarness_option& option, const std::string& value) {
  if (option.choices != nullptr) {
    std::vector<std::string> choices;
    for (const char* const* choice = option.choices; *choice; ++choice) {
      choices.emplace_back(*choice);
    }
    if (std::ranges::count(choices, value) == 0) return suggest_name(value, choices);
  } else if (option.minimum != 0 || option.maximum != 0) {
    int64_t number = 0;
    const char* end = value.data() + value.size();
    const auto [stop, status] = std::from_chars(value.data(), end, number);
    if (status != std::errc() || stop != end || number < option.minimum ||
        number > option.maximum) {
      return fmt::format("; it must be a whole number from {} to {}", option.minimum,
                         option.maximum);
    }
  }
  return std::nullopt;
}

}  // namespace

BackendPlugin::BackendPlugin(const Registry& registry, std::string name)
    : name_(std::move(name)), api_(registry.load(name_).backend) {
  if (api_ == nullptr) throw Error(Fault::usage, fmt::format("{} is not a backend", name_));
}

std::span<const haarness_option> BackendPlugin::options() const {
  return {api_->options, static_cast<size_t>(api_->option_count)};
}

void BackendPlugin::check_setting(const std::string& name, const std::string& value) const {
  std::vector<std::string> names;
  for (const haarness_option& option : options()) {
    if (name == option.name) {
      const std::optional<std::string> reason = objection(option, value);
      if (!reason) return;
      throw Error(Fault::usage, fmt::format("{}: {} is '{}'{}", name_, name, value, *reason));
    }
    names.emplace_back(option.name);
  }
  throw Error(Fault::usage,
              fmt::format("{} has no option '{}'{}", name_, name, suggest_name(name, names)));
}

std::vector<Device> BackendPlugin::devices() const {
  std::vector<Device> devices;
  const auto found = +[](void* context, const haarness_device* device) {
    Settings selector;
    if (device->selector.name) selector[device->selector.name] = device->selector.value;
    static_cast<std::vector<Device>*>(context)->push_back({device->description, selector});
  };
  call_plugin(name_, api_->devices, found, &devices);
  return devices;
}

std::optional<Cost> BackendPlugin::estimate(const Settings& settings,
                                            const GraphView& graph) const {
  if (api_->estimate == nullptr) return std::nullopt;
  haarness_cost cost{sizeof cost, 0, 0};
  call_plugin(name_, api_->estimate, Request(settings, true).get(), graph.get(), &cost);
  return Cost{cost.start_seconds, cost.frame_seconds};
}

Backend::Backend(const BackendPlugin& plugin, const Settings& settings, bool automatic)
    : plugin_(plugin) {
  for (const auto& [name, value] : settings) plugin.check_setting(name, value);
  haarness_backend* handle = nullptr;
  haarness_backend_info info{sizeof info, "", 0, 1};
  call_plugin(name(), plugin.api().open, Request(settings, automatic).get(), &handle, &info);
  handle_.reset(handle, plugin.api().close);
  description_ = info.description;
  memory_ = info.memory;
  slots_ = std::max(info.slots, 1);
}

haarness_memory Backend::device_memory() const {
  const haarness_memory device = memory_ & (HAARNESS_CUDA | HAARNESS_OPENCL);
  return device != 0 ? device : haarness_memory{HAARNESS_HOST};
}

std::optional<std::string> Backend::declines(const GraphView& graph, int node) const {
  haarness_error error{};
  const haarness_status status = plugin_.api().supports(handle_.get(), graph.get(), node, &error);
  if (status == HAARNESS_OK) return std::nullopt;
  if (status != HAARNESS_UNSUPPORTED) throw_status(status, error, name());
  return error.message;
}

Array Backend::allocate(const Shape& shape, haarness_memory memory) const {
  if ((memory & memory_) == 0 && memory <= HAARNESS_PINNED) return Array(shape);
  void* data = nullptr;
  call_plugin(name(), plugin_.api().allocate, handle_.get(), memory, Array::size_bytes(shape),
              &data);
  const auto release = [release = plugin_.api().release, handle = handle_, memory](void* owned) {
    release(handle.get(), memory, owned);
  };
  return {shape, memory, std::shared_ptr<void>(data, release)};
}

void Backend::copy(const Shape& shape, const Buffer& from, const Buffer& to) const {
  if (from.memory > HAARNESS_PINNED || to.memory > HAARNESS_PINNED) {
    call_plugin(name(), plugin_.api().copy, handle_.get(), &shape, &from, &to);
    return;
  }
  copy_rows(shape, from, to);
}

Plan::Plan(Backend backend, Graph graph, int slots)
    : backend_(std::move(backend)),
      view_(std::make_unique<GraphView>(std::move(graph))),
      handle_(nullptr, backend_.plugin_.api().destroy) {
  for (int node = 0; node < view_->get()->node_count; ++node) {
    if (const auto reason = backend_.declines(*view_, node)) {
      throw Error(Fault::unavailable, fmt::format("{} cannot run {}: {}", backend_.name(),
                                                  view_->graph().nodes[node].op, *reason));
    }
  }
  haarness_plan* handle = nullptr;
  call_plugin(backend_.name(), backend_.plugin_.api().plan, backend_.handle_.get(), view_->get(),
              slots, &handle);
  handle_.reset(handle);
}

void Plan::submit(int slot, std::span<const Buffer> buffers) {
  const haarness_frame frame{sizeof frame, buffers.data()};
  call_plugin(backend_.name(), backend_.plugin_.api().submit, handle_.get(), slot, &frame);
}

void Plan::wait(int slot) {
  call_plugin(backend_.name(), backend_.plugin_.api().wait, handle_.get(), slot);
}

}  // namespace haarness
