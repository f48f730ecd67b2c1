#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "config/node.hpp"
#include "graph/segments.hpp"
#include "plugin/backend.hpp"

namespace haarness {

// Takes a line for the user about something that does not stop the work.
using Notify = std::function<void(const std::string& line)>;

struct BackendSetting {
  ConfigNode name;
  ConfigNode value;
};

struct NamedBackend {
  ConfigNode name;
  std::vector<BackendSetting> settings = {};
};

struct BackendChoice {
  std::vector<NamedBackend> named = {};  // in order of preference; none means `auto`
  // For each backend that has the option; it is an error if none has.
  std::vector<BackendSetting> shared = {};
  int threads = 0;  // unless 0, for each backend that has the option `threads`
};

struct PlannedSegment {
  Segment segment;
  Backend backend;
  int slots;
  Plan plan;
};

// Decides which backend runs each node. It starts a backend only when a node is offered to it, and
// then keeps it for later graphs. For one thread at a time.
class Placer {
 public:
  // Loads the plugins and checks their settings. Throws a usage error for a bad name or setting,
  // and "unavailable" if a backend named alone cannot be loaded.
  Placer(const Registry& registry, const BackendChoice& choice, Notify notify);

  // With `auto`, the first call ranks the backends by their cost for that many frames of `graph`.
  // Throws if no backend is left for some node.
  std::vector<PlannedSegment> place(const Graph& graph, int64_t frames);

  // For callers that wait for each result, and whose graphs have nothing to do with each other:
  // from now on plans have one slot, and `auto` ranks the backends anew for each graph.
  void serve_single_calls() { single_calls_ = true; }
  // Opens the backend that was named alone; null if there is none such.
  const Backend* open_alone() { return alone_ ? open(candidates_[0]) : nullptr; }

  // For each backend that could be loaded, a placer as if it had been named alone.
  std::map<std::string, Placer> each_alone() const;

 private:
  struct Candidate {
    BackendPlugin plugin;
    Settings settings = {};
    std::optional<Backend> backend = {};
    std::string failure = {};  // why it cannot be opened, once that is known
  };

  void load_all(const Registry& registry);
  void load_named(const Registry& registry, const NamedBackend& named);
  void share(const BackendSetting& setting, bool must_apply);
  void rank(const GraphView& graph, int64_t frames);
  const Backend* open(Candidate& candidate);
  // `failures` says, for each candidate, why it cannot plan this graph; empty if that is not known.
  int choose(const GraphView& graph, int node, const std::vector<std::string>& failures);
  // False for a device that nobody asked for and that is merely not there.
  bool is_news(const Candidate& candidate, const Error& error) const;
  // Reports why a backend drops out, or throws the error if it was named alone.
  void pass_over(const Error& error);
  void say_once(const std::string& line);

  bool automatic_;
  bool alone_;
  bool ranked_ = false;
  bool single_calls_ = false;
  Notify notify_;
  std::vector<Candidate> candidates_;
  std::set<std::string> said_;
};

// The plugins that may be backends: all but the decoder, which is slow to load.
std::vector<std::string> backend_names(const Registry& registry);

}  // namespace haarness
