// Writing a backend in C++: derive from Backend and Plan, and export backend_plugin<YourBackend>().
// haarness/plugin.h gives the ownership and threading rules. Report errors by throwing.
#pragma once

#include <haarness/plugin.h>
#include <haarness/sdk/graph.hpp>
#include <haarness/sdk/status.hpp>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The C interface's opaque handles are the bases of the C++ classes.
struct haarness_backend {};
struct haarness_plan {};

namespace haarness::sdk {

class Request {
 public:
  explicit Request(const haarness_request& request) : request_(&request) {}

  bool automatic() const { return request_->automatic != 0; }
  std::optional<std::string> setting(std::string_view name) const {
    for (int i = 0; i < request_->setting_count; ++i) {
      if (name == request_->settings[i].name) return request_->settings[i].value;
    }
    return std::nullopt;
  }

 private:
  const haarness_request* request_;
};

struct Device {
  std::string description;
  std::string option = {};  // with `value`, the setting that selects it; empty if there is none
  std::string value = {};
};

struct Cost {
  double start_seconds = 0;
  double frame_seconds = 0;
};

struct List {
  const void* items = nullptr;
  size_t count = 0;
};

class Plan : public haarness_plan {
 public:
  virtual ~Plan() = default;
  virtual void submit(int slot, const haarness_frame& frame) = 0;
  virtual void wait(int /*slot*/) {}
  virtual List list(int /*slot*/, int /*value*/) noexcept { return {}; }
};

// A derived class is constructed from a Request. It may also have these static members:
//   options                           an array of haarness_option
//   devices()                         std::vector<Device>; without it, one that needs no setting
//   estimate(Request, graph)          Cost; without it, `auto` never picks the backend
class Backend : public haarness_backend {
 public:
  virtual ~Backend() = default;

  virtual const std::string& description() const = 0;
  // Why the backend cannot compute the node exactly, or nothing if it can.
  virtual std::optional<std::string> declines(const Node& node) const = 0;
  virtual std::unique_ptr<Plan> plan(const haarness_graph& graph, int slots) = 0;
  virtual int slots() const { return 1; }

  // For backends with memory of their own.
  virtual haarness_memory memory() const { return 0; }
  virtual void* allocate(haarness_memory /*memory*/, size_t /*bytes*/) { throw no_memory(); }
  virtual void release(haarness_memory /*memory*/, void* /*data*/) noexcept {}
  virtual void copy(const haarness_shape& /*shape*/, const haarness_buffer& /*from*/,
                    const haarness_buffer& /*to*/) {
    throw no_memory();
  }

 private:
  static Failure no_memory() { return {HAARNESS_UNSUPPORTED, "it has no memory of its own"}; }
};

namespace detail {

inline Backend& self(haarness_backend* handle) { return *static_cast<Backend*>(handle); }
inline Plan& self(haarness_plan* handle) { return *static_cast<Plan*>(handle); }

// The entries that only forward to a virtual function.
inline void bind_methods(haarness_backend_api& api) {
  api.close = [](haarness_backend* backend) { delete &self(backend); };
  api.supports = [](haarness_backend* backend, const haarness_graph* graph, int32_t node,
                    haarness_error* error) {
    return guarded(error, [&] {
      if (const auto reason = self(backend).declines(Node(*graph, node))) {
        throw Failure(HAARNESS_UNSUPPORTED, *reason);
      }
    });
  };
  api.plan = [](haarness_backend* backend, const haarness_graph* graph, int32_t slots,
                haarness_plan** plan, haarness_error* error) {
    return guarded(error, [&] { *plan = self(backend).plan(*graph, slots).release(); });
  };
  api.destroy = [](haarness_plan* plan) { delete &self(plan); };
  api.submit = [](haarness_plan* plan, int32_t slot, const haarness_frame* frame,
                  haarness_error* error) {
    return guarded(error, [&] { self(plan).submit(slot, *frame); });
  };
  api.wait = [](haarness_plan* plan, int32_t slot, haarness_error* error) {
    return guarded(error, [&] { self(plan).wait(slot); });
  };
  api.list = [](haarness_plan* plan, int32_t slot, int32_t value, size_t* count) {
    const List list = self(plan).list(slot, value);
    *count = list.count;
    return list.items;
  };
  api.allocate = [](haarness_backend* backend, haarness_memory memory, size_t bytes, void** data,
                    haarness_error* error) {
    return guarded(error, [&] { *data = self(backend).allocate(memory, bytes); });
  };
  api.release = [](haarness_backend* backend, haarness_memory memory, void* data) {
    self(backend).release(memory, data);
  };
  api.copy = [](haarness_backend* backend, const haarness_shape* shape, const haarness_buffer* from,
                const haarness_buffer* to, haarness_error* error) {
    return guarded(error, [&] { self(backend).copy(*shape, *from, *to); });
  };
}

template <class Derived>
std::vector<Device> devices_of() {
  if constexpr (requires { Derived::devices(); }) {
    return Derived::devices();
  } else {
    const haarness_request defaults{sizeof defaults, nullptr, 0, 0};
    return {{Derived(Request(defaults)).description()}};
  }
}

template <class Derived>
haarness_backend_api backend_api() {
  haarness_backend_api api{};
  api.size = sizeof api;
  bind_methods(api);
  if constexpr (requires { Derived::options; }) {
    api.options = std::data(Derived::options);
    api.option_count = static_cast<int32_t>(std::size(Derived::options));
  }
  api.devices = [](void (*found)(void*, const haarness_device*), void* context,
                   haarness_error* error) {
    return guarded(error, [&] {
      for (const Device& device : devices_of<Derived>()) {
        const char* option = device.option.empty() ? nullptr : device.option.c_str();
        const haarness_device entry{
            sizeof entry, device.description.c_str(), {option, device.value.c_str()}};
        found(context, &entry);
      }
    });
  };
  if constexpr (requires { &Derived::estimate; }) {
    api.estimate = [](const haarness_request* request, const haarness_graph* graph,
                      haarness_cost* cost, haarness_error* error) {
      return guarded(error, [&] {
        const Cost estimate = Derived::estimate(Request(*request), *graph);
        cost->start_seconds = estimate.start_seconds;
        cost->frame_seconds = estimate.frame_seconds;
      });
    };
  }
  api.open = [](const haarness_request* request, haarness_backend** handle,
                haarness_backend_info* info, haarness_error* error) {
    return guarded(error, [&] {
      std::unique_ptr<Backend> backend = std::make_unique<Derived>(Request(*request));
      info->description = backend->description().c_str();
      info->memory = backend->memory();
      info->slots = backend->slots();
      *handle = backend.release();
    });
  };
  return api;
}

}  // namespace detail

// What haarness_plugin_entry returns. `summary` is a string literal.
template <class Derived>
const haarness_plugin* backend_plugin(const char* summary) {
  static const haarness_backend_api api = detail::backend_api<Derived>();
  static const haarness_plugin plugin{sizeof plugin, HAARNESS_ABI_VERSION, summary, &api, nullptr};
  return &plugin;
}

}  // namespace haarness::sdk
