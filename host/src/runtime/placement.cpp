#include "runtime/placement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "config/options.hpp"
#include "runtime/source.hpp"

namespace haarness {
namespace {

constexpr const char* threads_option = "threads";

void apply(const BackendPlugin& plugin, const BackendSetting& setting, Settings& settings) {
  at_place(setting.name.place,
           [&] { plugin.check_setting(setting.name.text, setting.value.text); });
  settings[setting.name.text] = setting.value.text;
}

}  // namespace

Placer::Placer(const Registry& registry, const BackendChoice& choice, Notify notify)
    : automatic_(choice.named.empty()),
      alone_(choice.named.size() == 1),
      notify_(std::move(notify)) {
  if (automatic_) load_all(registry);
  for (const NamedBackend& named : choice.named) load_named(registry, named);
  for (const BackendSetting& setting : choice.shared) share(setting, true);
  if (choice.threads != 0) {
    share({ConfigNode::argument(threads_option, "--threads"),
           ConfigNode::argument(std::to_string(choice.threads), "--threads")},
          false);
  }
}

void Placer::load_all(const Registry& registry) {
  for (const std::string& name : backend_names(registry)) {
    if (registry.is_left_out(name)) continue;
    try {
      if (registry.load(name).backend) candidates_.push_back({BackendPlugin(registry, name)});
    } catch (const Error& error) {
      pass_over(error);
    }
  }
}

void Placer::load_named(const Registry& registry, const NamedBackend& named) {
  if (!registry.has(named.name.text)) {
    Names known = backend_names(registry);
    known.emplace_back("auto");
    find_name(named.name, known, "unknown backend");
  }
  try {
    candidates_.push_back({BackendPlugin(registry, named.name.text)});
  } catch (const Error& error) {
    if (error.fault() == Fault::usage) refuse(named.name.place, error.what());
    pass_over(error);
    return;
  }
  Candidate& candidate = candidates_.back();
  for (const BackendSetting& setting : named.settings) {
    apply(candidate.plugin, setting, candidate.settings);
  }
}

void Placer::share(const BackendSetting& setting, bool must_apply) {
  std::set<std::string> known;
  for (Candidate& candidate : candidates_) {
    for (const haarness_option& option : candidate.plugin.options()) {
      known.insert(option.name);
      if (setting.name.text == option.name) apply(candidate.plugin, setting, candidate.settings);
    }
  }
  if (must_apply) {
    find_name(setting.name, {known.begin(), known.end()}, "no chosen backend has the option");
  }
}

void Placer::rank(const GraphView& graph, int64_t frames) {
  std::multimap<double, Candidate> by_seconds;
  for (const Candidate& candidate : candidates_) {
    try {
      if (const auto cost = candidate.plugin.estimate(candidate.settings, graph)) {
        by_seconds.emplace(cost->start_seconds + frames * cost->frame_seconds, candidate);
      }
    } catch (const Error& error) {
      if (is_news(candidate, error)) pass_over(error);
    }
  }
  candidates_.clear();
  for (auto& [seconds, candidate] : by_seconds) candidates_.push_back(std::move(candidate));
  ranked_ = true;
}

const Backend* Placer::open(Candidate& candidate) {
  if (!candidate.backend && candidate.failure.empty()) {
    try {
      candidate.backend.emplace(candidate.plugin, candidate.settings, automatic_);
    } catch (const Error& error) {
      if (error.fault() == Fault::usage) throw;
      candidate.failure = error.what();
      if (is_news(candidate, error)) pass_over(error);
    }
  }
  return candidate.backend ? &*candidate.backend : nullptr;
}

int Placer::choose(const GraphView& graph, int node, const std::vector<std::string>& failures) {
  const std::string& op = graph.graph().nodes[node].op;
  Names reasons;
  for (int index = 0; index < std::ssize(candidates_); ++index) {
    const Backend* backend = failures[index].empty() ? open(candidates_[index]) : nullptr;
    if (backend == nullptr) {
      reasons.push_back(failures[index] + candidates_[index].failure);
      continue;
    }
    const std::optional<std::string> reason = backend->declines(graph, node);
    if (!reason) return index;
    reasons.push_back(fmt::format("{} declines {}: {}", backend->name(), op, *reason));
    if (automatic_) say_once(reasons.back());
  }
  if (reasons.empty()) reasons.emplace_back("none is available; see `haarness plugins`");
  throw Error(
      Fault::unavailable,
      alone_ ? reasons[0] : fmt::format("no backend can run {}: {}", op, fmt::join(reasons, "; ")));
}

std::vector<PlannedSegment> Placer::place(const Graph& graph, int64_t frames) {
  const GraphView view(graph);
  if (automatic_ && (single_calls_ || !ranked_)) rank(view, frames);
  open_alone();
  std::vector<std::string> failures(candidates_.size());
  // Each round that fails rules out one more candidate.
  while (true) {
    std::vector<int> owners(graph.nodes.size());
    for (int node = 0; node < std::ssize(owners); ++node)
      owners[node] = choose(view, node, failures);
    std::vector<PlannedSegment> planned;
    int owner = 0;
    try {
      for (const Segment& segment : cut_into_segments(graph, owners)) {
        owner = segment.owner;
        const Backend& backend = *open(candidates_[owner]);
        const int slots = single_calls_ ? 1 : backend.slots();
        planned.push_back({segment, backend, slots, Plan(backend, segment.graph, slots)});
      }
      return planned;
    } catch (const Error& error) {
      pass_over(error);
      failures[owner] = error.what();
    }
  }
}

std::map<std::string, Placer> Placer::each_alone() const {
  std::map<std::string, Placer> placers;
  for (const Candidate& candidate : candidates_) {
    Placer& placer = placers.emplace(candidate.plugin.name(), *this).first->second;
    placer.automatic_ = false;
    placer.alone_ = true;
    placer.candidates_ = {candidate};
  }
  return placers;
}

bool Placer::is_news(const Candidate& candidate, const Error& error) const {
  const bool asked_for =
      !automatic_ || candidate.settings.size() > candidate.settings.count(threads_option);
  return asked_for || error.fault() != Fault::unavailable;
}

void Placer::pass_over(const Error& error) {
  if (alone_) throw error;
  say_once(fmt::format("skipping {}", error.what()));
}

void Placer::say_once(const std::string& line) {
  if (said_.insert(line).second) notify_(line);
}

std::vector<std::string> backend_names(const Registry& registry) {
  Names names = registry.names();
  std::erase(names, decoder_plugin);
  return names;
}

}  // namespace haarness
