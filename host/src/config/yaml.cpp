#include "config/yaml.hpp"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <map>
#include <set>
#include <sstream>
#include <utility>

namespace haarness {
namespace {

bool is_digits(const ConfigNode& node) {
  return !node.text.empty() && node.text.find_first_not_of("0123456789") == std::string::npos;
}

void check_keys(const ConfigNode& map) {
  std::set<std::string_view> seen;
  for (size_t i = 0; i < map.keys.size(); ++i) {
    const ConfigNode& key = map.keys[i];
    if (key.kind != ConfigNode::Kind::text) {
      refuse(key.place, fmt::format("a key is {}; it must be a name", key.describe()));
    }
    // Between braces, "a: 1,5" reads as "a: 1" and then the key "5".
    if (i > 0 && is_digits(key) && map.items[i].kind == ConfigNode::Kind::empty &&
        is_digits(map.items[i - 1])) {
      refuse(map.items[i - 1].place,
             fmt::format("{0} is '{1},{2}', with a decimal comma; write {1}.{2}",
                         map.keys[i - 1].text, map.items[i - 1].text, key.text));
    }
    if (!seen.insert(key.text).second) {
      refuse(key.place, fmt::format("duplicate key '{}'; give it once", key.text));
    }
  }
}

// Builds nodes from the parser's events. Unlike yaml-cpp's own tree, this sees duplicate keys, and
// can stop an expansion of aliases before it is large.
class TreeBuilder : public YAML::EventHandler {
 public:
  TreeBuilder(std::string name, std::string folder)
      : name_(std::move(name)), folder_(std::move(folder)) {}

  std::string place(const YAML::Mark& mark) const {
    if (mark.is_null()) return name_;
    return fmt::format("{}:{}:{}", name_, mark.line + 1, mark.column + 1);
  }
  ConfigNode take_root() {
    if (root_.place.empty()) root_.place = name_;
    return std::move(root_);
  }

 private:
  struct Open {
    ConfigNode node;
    YAML::anchor_t anchor;
  };

  void OnDocumentStart(const YAML::Mark& mark) override {
    // At a stray comma, the parser gives empty documents for ever without moving on.
    if (std::exchange(document_start_, mark.pos) == mark.pos) {
      throw YAML::ParserException(mark, "unexpected character");
    }
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    start(ConfigNode::Kind::empty, mark, anchor);
    finish();
  }
  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& text) override {
    start(ConfigNode::Kind::text, mark, anchor, text);
    finish();
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) refuse(place(mark), "an alias may not lie inside its own anchor");
    count(found->second, open_.size(), mark);
    attach(found->second);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    start(ConfigNode::Kind::list, mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    start(ConfigNode::Kind::map, mark, anchor);
  }
  void OnSequenceEnd() override { finish(); }
  void OnMapEnd() override { finish(); }

  void count(const ConfigNode& node, size_t depth, const YAML::Mark& mark) {
    if (depth > max_yaml_depth) {
      refuse(place(mark), fmt::format("the nesting is deeper than {} levels", max_yaml_depth));
    }
    text_bytes_ += node.text.size();
    if (++values_ > max_yaml_values || text_bytes_ > max_yaml_bytes) {
      refuse(place(mark), fmt::format("with aliases expanded, there are over {} values or {} bytes",
                                      max_yaml_values, max_yaml_bytes));
    }
    for (const ConfigNode& key : node.keys) count(key, depth + 1, mark);
    for (const ConfigNode& item : node.items) count(item, depth + 1, mark);
  }

  void start(ConfigNode::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor,
             const std::string& text = {}) {
    if (text.find('\0') != std::string::npos) refuse(place(mark), "the text has a NUL character");
    ConfigNode node{kind, text, place(mark), folder_};
    count(node, open_.size(), mark);
    open_.push_back({std::move(node), anchor});
  }

  void finish() {
    Open done = std::move(open_.back());
    open_.pop_back();
    check_keys(done.node);
    if (done.anchor != YAML::NullAnchor) anchors_[done.anchor] = done.node;
    attach(std::move(done.node));
  }

  void attach(ConfigNode node) {
    if (open_.empty()) {
      if (node.kind == ConfigNode::Kind::empty) return;
      if (!root_.place.empty()) refuse(node.place, "a second document starts here; keep only one");
      root_ = std::move(node);
      return;
    }
    ConfigNode& parent = open_.back().node;
    if (parent.kind != ConfigNode::Kind::map) {
      parent.items.push_back(std::move(node));
    } else if (parent.keys.size() == parent.items.size()) {
      parent.keys.push_back(std::move(node));
    } else {
      // The parser marks a missing value at whatever comes next.
      if (node.kind == ConfigNode::Kind::empty) node.place = parent.keys.back().place;
      parent.items.push_back(std::move(node));
    }
  }

  std::string name_;
  std::string folder_;
  ConfigNode root_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, ConfigNode> anchors_;
  int document_start_ = -1;
  size_t values_ = 0;
  size_t text_bytes_ = 0;
};

// yaml-cpp misreads some of these characters, and blames something else for the others.
void refuse_false_spaces(const std::string& line, const std::string& line_place) {
  const auto refuse_at = [&](size_t index, const char* cause) {
    refuse(fmt::format("{}:{}", line_place, index + 1), cause);
  };
  const size_t content = line.find_first_not_of(" \t\r");
  if (content == std::string::npos || line[content] == '#') return;
  if (const size_t tab = line.find('\t'); tab < content) {
    refuse_at(tab, "this line is indented with a tab; YAML needs spaces");
  }
  const size_t no_break = line.find("\u00a0");
  if (no_break < line.find('#') &&
      (no_break == content || line[no_break - 1] == ':' || line[no_break - 1] == '-')) {
    refuse_at(no_break, "this is a no-break space; YAML needs an ordinary one");
  }
}

}  // namespace

ConfigNode parse_yaml(std::string yaml, const std::string& name, const std::string& folder) {
  if (yaml.size() > max_yaml_bytes) {
    refuse(name, fmt::format("it is over {} bytes, too large for a pipeline", max_yaml_bytes));
  }
  // YAML lets a lone CR end a line, but yaml-cpp does not.
  if (yaml.find('\n') == std::string::npos) std::ranges::replace(yaml, '\r', '\n');
  std::vector<std::string> lines;
  std::istringstream text(yaml);
  for (std::string line; std::getline(text, line);) {
    lines.push_back(line.substr(0, std::min<size_t>(line.find('\r'), 80)));
    refuse_false_spaces(line, fmt::format("{}:{}", name, lines.size()));
  }

  TreeBuilder builder(name, folder);
  try {
    std::istringstream stream(yaml);
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    const auto line = static_cast<size_t>(error.mark.line);
    const std::string quote = line < lines.size() ? fmt::format(", in '{}'", lines[line]) : "";
    refuse(builder.place(error.mark), "not valid YAML: " + error.msg + quote);
  }
  return builder.take_root();
}

ConfigNode load_yaml(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string yaml;
  for (char block[4096]; stream && yaml.size() <= max_yaml_bytes;) {
    stream.read(block, sizeof block);
    yaml.append(block, stream.gcount());
  }
  if (!stream && !stream.eof()) refuse(file, std::strerror(errno));
  return parse_yaml(std::move(yaml), file, file.parent_path());
}

}  // namespace haarness
