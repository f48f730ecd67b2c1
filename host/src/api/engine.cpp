// An engine's backend and memory.
#include <fmt/format.h>

#include "api/engine_state.hpp"
#include "config/config.hpp"

namespace haarness {
namespace {

BackendChoice choose(const std::string& backend, const Settings& settings) {
  constexpr const char* place = "Engine";
  BackendChoice choice = read_backend_names(backend, place);
  for (const auto& [name, value] : settings) {
    choice.shared.push_back(
        {ConfigNode::argument(name, place), ConfigNode::argument(value, place)});
  }
  return choice;
}

}  // namespace

EngineState::EngineState(Registry registry, const BackendChoice& choice, const Notify& notify)
    : registry_(std::move(registry)),
      placer_(registry_, choice, notify ? notify : [](const std::string&) {}) {
  placer_.serve_single_calls();
  Names names;
  for (const NamedBackend& named : choice.named) names.push_back(named.name.text);
  description_ = names.empty() ? "auto" : fmt::format("{}", fmt::join(names, ","));
  if (const Backend* backend = placer_.open_alone()) {
    alone_ = *backend;
    description_ += fmt::format(" ({})", backend->description());
    device_memory_ = backend->device_memory();
  }
}

Array EngineState::allocate(const Shape& shape, haarness_memory memory) const {
  if (memory != HAARNESS_HOST && memory != HAARNESS_PINNED && memory != device_memory_) {
    refuse("{} has no such kind of memory; use device_memory()", description_);
  }
  if (sdk::element_bytes(shape.type) == 0) refuse("the type of the elements is unknown");
  // This refuses a size that no array may have.
  Graph().add_input(shape);
  return alone_ ? alone_->allocate(shape, memory) : Array(shape);
}

void EngineState::copy(const View& from, const Buffer& to) const {
  if (from.empty()) return;
  if (alone_) {
    alone_->copy(from.shape, from.buffer, to);
  } else {
    copy_rows(from.shape, from.buffer, to);
  }
}

CallCache::Lease EngineState::prepare(const CallKey& key, std::span<const Argument> arguments,
                                      const std::function<void(CallDraft&)>& build) {
  if (!*arguments[0].view) refuse("{} is missing", arguments[0].name);
  CallDraft draft;
  for (const Argument& argument : arguments) {
    const bool is_input = *argument.view && !argument.is_output;
    draft.ports.push_back(is_input ? draft.graph.add_input(argument.view->shape) : HAARNESS_ABSENT);
  }
  build(draft);
  return cache_.add(with_placer([&](Placer& placer) {
    return std::make_unique<Call>(key, arguments, std::move(draft), placer);
  }));
}

Engine::Engine(const std::string& backend, const EngineOptions& options)
    : state_(std::make_shared<EngineState>(
          Registry::standard({options.plugin_folders.begin(), options.plugin_folders.end()}),
          choose(backend, options.settings), options.notify)) {}

std::string Engine::description() const { return state_->description(); }
haarness_memory Engine::device_memory() const { return state_->device_memory(); }
int64_t Engine::plans_made() const { return state_->plans_made(); }

Allocation Engine::allocate(const Shape& shape, haarness_memory memory) const {
  const auto array = std::make_shared<const Array>(
      at_place("allocate", [&] { return state_->allocate(shape, memory); }));
  return {{shape, array->buffer()}, array};
}

void Engine::copy(const View& from, const MutableView& to) const {
  at_place("copy", [&] {
    const Argument arguments[] = {{"the source", from}, {"the target", to}};
    check_arguments(arguments, device_memory());
    check_shape(arguments[1], from.shape);
    state_->copy(from, to.buffer);
  });
}

}  // namespace haarness
