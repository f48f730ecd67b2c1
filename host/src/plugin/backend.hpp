#pragma once

#include <haarness/plugin.h>

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/array.hpp"
#include "graph/graph.hpp"
#include "plugin/registry.hpp"

namespace haarness {

using Settings = std::map<std::string, std::string>;

struct Device {
  std::string description;
  Settings selector;
};

struct Cost {
  double start_seconds = 0;
  double frame_seconds = 0;
};

// A backend plugin that is loaded but has started no device. Errors start with its name.
class BackendPlugin {
 public:
  // Throws as Registry::load does, or a usage error if the plugin offers no backend.
  BackendPlugin(const Registry& registry, std::string name);

  const std::string& name() const { return name_; }
  const haarness_backend_api& api() const { return *api_; }
  std::span<const haarness_option> options() const;

  // Throws a usage error unless the plugin declares this option and takes this value for it.
  void check_setting(const std::string& name, const std::string& value) const;
  // Throws "unavailable", with the reason, if there are none.
  std::vector<Device> devices() const;
  // Nothing for a backend that `auto` must not pick.
  std::optional<Cost> estimate(const Settings& settings, const GraphView& graph) const;

 private:
  std::string name_;
  const haarness_backend_api* api_;
};

// An open backend. Copies share it; so do its plans and arrays, which keep it open. Any thread may
// use it.
class Backend {
 public:
  // Checks the settings. `automatic` says that the host chose the backend, not the user.
  Backend(const BackendPlugin& plugin, const Settings& settings, bool automatic = false);

  const std::string& name() const { return plugin_.name(); }
  const std::string& description() const { return description_; }
  // How many frames in flight keep it busy.
  int slots() const { return slots_; }
  // The kind of memory that it computes in: its device's, or else HAARNESS_HOST.
  haarness_memory device_memory() const;

  // Why it cannot compute the node, or nothing if it can.
  std::optional<std::string> declines(const GraphView& graph, int node) const;

  // `memory` is HOST, PINNED or device_memory(). Without pinned memory, PINNED gives HOST.
  Array allocate(const Shape& shape, haarness_memory memory) const;
  void copy(const Shape& shape, const Buffer& from, const Buffer& to) const;

 private:
  friend class Plan;

  BackendPlugin plugin_;
  std::shared_ptr<haarness_backend> handle_;
  std::string description_;
  haarness_memory memory_ = 0;
  int slots_ = 1;
};

// A graph made ready on one backend, for one thread at a time.
class Plan {
 public:
  // Throws if the backend declines a node.
  Plan(Backend backend, Graph graph, int slots = 1);

  const Graph& graph() const { return view_->graph(); }

  // `buffers` has one entry for each value, as haarness_frame describes. The slot must be idle.
  void submit(int slot, std::span<const Buffer> buffers);
  void wait(int slot);

  // After `wait`, and valid until the slot's next `submit`.
  template <class Item>
  std::span<const Item> list(int slot, ValueId value) const {
    size_t count = 0;
    const void* items = backend_.plugin_.api().list(handle_.get(), slot, value, &count);
    return {static_cast<const Item*>(items), count};
  }

 private:
  Backend backend_;
  std::unique_ptr<GraphView> view_;
  std::unique_ptr<haarness_plan, void (*)(haarness_plan*)> handle_;
};

}  // namespace haarness
