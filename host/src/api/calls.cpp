#include "api/calls.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "runtime/source.hpp"

namespace haarness {
namespace {

const Graph& with_outputs(CallDraft& draft, std::span<const Argument> arguments) {
  for (size_t index = 0; index < arguments.size(); ++index) {
    const ValueId port = draft.ports[index];
    if (port == HAARNESS_ABSENT) continue;
    check_shape(arguments[index], draft.graph.values[port].shape);
    draft.graph.export_value(port);
  }
  return draft.graph;
}

}  // namespace

Call::Call(const CallKey& key, std::span<const Argument> arguments, CallDraft draft, Placer& placer)
    : op_(key.op),
      words_(key.words),
      list_(key.list.begin(), key.list.end()),
      ports_(draft.ports),
      reader_(std::move(draft.reader)),
      graph_(with_outputs(draft, arguments), placer, unknown_length_frames),
      values_(draft.graph.values.size()) {
  for (const Argument& argument : arguments) shapes_.push_back(argument.view->shape);
  for (ValueId id = 0; id < std::ssize(values_); ++id) {
    if (std::ranges::count(ports_, id) > 0) continue;
    values_[id].own(graph_.allocate(id));
    bytes_ += Array::size_bytes(draft.graph.values[id].shape);
  }
}

bool Call::suits(const CallKey& key, std::span<const Argument> arguments) const {
  if (key.op != op_ || arguments.size() != shapes_.size()) return false;
  for (size_t index = 0; index < arguments.size(); ++index) {
    if (arguments[index].view->shape != shapes_[index]) return false;
  }
  return key.words == words_ && key.list.size() == list_.size() &&
         (list_.empty() || std::memcmp(key.list.data(), list_.data(), list_.size()) == 0);
}

void Call::run(std::span<const Argument> arguments) {
  for (size_t index = 0; const ValueId port : ports_) {
    if (port != HAARNESS_ABSENT) values_[port].buffer = arguments[index].view->buffer;
    ++index;
  }
  graph_.run(values_, 0, graph_.segments().size());
}

CallCache::Lease CallCache::find(const CallKey& key, std::span<const Argument> arguments) {
  const std::scoped_lock lock(mutex_);
  for (auto call = calls_.begin(); call != calls_.end(); ++call) {
    if (!(*call)->suits(key, arguments) || (*call)->busy_.load(std::memory_order_acquire)) continue;
    if (call != calls_.begin()) std::rotate(calls_.begin(), call, call + 1);
    calls_[0]->busy_.store(true, std::memory_order_relaxed);
    return Lease(calls_[0].get());
  }
  return nullptr;
}

CallCache::Lease CallCache::add(std::unique_ptr<Call> call) {
  // Destroying a plan can be slow, so it waits until the lock is released.
  std::vector<std::unique_ptr<Call>> dropped;
  const std::scoped_lock lock(mutex_);
  // The new call's bytes do not count, so that a huge one leaves the small ones where they are.
  size_t count = 1;
  size_t bytes = 0;
  for (std::unique_ptr<Call>& kept : calls_) {
    const bool fits = count < max_calls && bytes + kept->bytes_ <= max_bytes;
    if (fits || kept->busy_.load(std::memory_order_acquire)) {
      ++count;
      bytes += kept->bytes_;
    } else {
      dropped.push_back(std::move(kept));
    }
  }
  std::erase(calls_, nullptr);
  return Lease(calls_.insert(calls_.begin(), std::move(call))->get());
}

}  // namespace haarness
