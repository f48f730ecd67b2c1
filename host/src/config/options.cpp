#include "config/options.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <utility>

#include "config/yaml.hpp"
#include "core/nearest_name.hpp"

namespace haarness {
namespace {

template <class Number>
std::optional<Number> parse_number(const std::string& text) {
  const char* begin = text.data() + (text.starts_with('+') ? 1 : 0);
  Number number{};
  const char* end = text.data() + text.size();
  const auto [stop, status] = std::from_chars(begin, end, number);
  if (status != std::errc() || stop != end) return std::nullopt;
  return number;
}

// Reads one option's value, or throws.
class Reader {
 public:
  Reader(const std::string& subject, const Option& option) : subject_(subject), option_(option) {}

  std::string text(const ConfigNode& node) const {
    if (node.text.empty()) reject(node);
    return node.text;
  }

  int integer(const ConfigNode& node) const {
    const auto number = parse_number<int>(node.text);
    if (!number || *number < option_.minimum || *number > option_.maximum) reject(node);
    return *number;
  }

  double real(const ConfigNode& node) const {
    const double value = number(node);
    if (value == option_.minimum) reject(node);
    return value;
  }

  double number(const ConfigNode& node) const {
    const double value = any_number(node);
    if (value < option_.minimum || value > option_.maximum) reject(node);
    return value;
  }

  Numbers numbers(const ConfigNode& node) const {
    Numbers values;
    for (const ConfigNode& item : node.as_list()) values.push_back(number(item));
    if (values.empty()) reject(node);
    return values;
  }

  Numbers range(const ConfigNode& node) const {
    if (node.kind != ConfigNode::Kind::list || node.items.size() != 2) reject(node);
    Numbers ends = {any_number(node.items[0]), any_number(node.items[1])};
    if (ends[0] > ends[1]) {
      refuse(node.place, fmt::format("{}: {} is [{}, {}]; put the lower end first", subject_,
                                     option_.name, ends[0], ends[1]));
    }
    return ends;
  }

  std::vector<Numbers> rows(const ConfigNode& node) const {
    if (node.kind != ConfigNode::Kind::list || node.items.empty()) reject(node);
    if (node.items[0].kind == ConfigNode::Kind::text) return {row(node)};
    std::vector<Numbers> all;
    all.reserve(node.items.size());
    for (const ConfigNode& item : node.items) all.push_back(row(item));
    return all;
  }

  int choice(const ConfigNode& node) const {
    text(node);
    return find_name(node, option_.choices,
                     fmt::format("{}: {} cannot be", subject_, option_.name));
  }

  bool flag(const ConfigNode& node) const {
    bool value = false;
    if (!YAML::convert<bool>::decode(YAML::Node(node.text), value)) reject(node);
    return value;
  }

  Size size(const ConfigNode& node) const {
    if (node.kind != ConfigNode::Kind::list) return {integer(node), integer(node)};
    if (node.items.size() != 2) reject(node);
    return {integer(node.items[0]), integer(node.items[1])};
  }

  Names names(const ConfigNode& node) const {
    Names names;
    for (const ConfigNode& item : node.as_list()) {
      if (item.kind != ConfigNode::Kind::text) reject(item);
      find_name(item, option_.choices, fmt::format("{}: {} cannot hold", subject_, option_.name));
      if (std::ranges::count(names, item.text) > 0) {
        refuse(item.place, fmt::format("{}: {} has '{}' twice", subject_, option_.name, item.text));
      }
      names.push_back(item.text);
    }
    if (names.empty()) reject(node);
    return names;
  }

 private:
  double any_number(const ConfigNode& node) const {
    std::string pointed = node.text;
    std::ranges::replace(pointed, ',', '.');
    // YAML's spelling of infinity.
    if (pointed.ends_with(".inf")) pointed.erase(pointed.size() - 4, 1);
    const auto value = parse_number<double>(pointed);
    if (!value || std::isnan(*value)) reject(node);
    if (node.text.find(',') != std::string::npos) {
      refuse(node.place, fmt::format("{}: {} is '{}', with a decimal comma; write {}", subject_,
                                     option_.name, node.text, pointed));
    }
    return *value;
  }

  // A list of the fields in order, or a map of them, as records give rectangles.
  Numbers row(const ConfigNode& node) const {
    const Names& fields = option_.fields;
    if (node.items.size() != fields.size()) {
      refuse(node.place, fmt::format("{}: {} has an item of {} values; each must be [{}]", subject_,
                                     option_.name,
                                     std::max<size_t>(node.items.size(), node.text.empty() ? 0 : 1),
                                     fmt::join(fields, ", ")));
    }
    Numbers values(fields.size());
    for (size_t i = 0; i < fields.size(); ++i) {
      const size_t field =
          node.keys.empty() ? i
                            : find_name(node.keys[i], fields,
                                        fmt::format("{}: {} has no field", subject_, option_.name));
      values[field] =
          fields[field] == "weight" ? any_number(node.items[i]) : integer(node.items[i]);
    }
    return values;
  }

  [[noreturn]] void reject(const ConfigNode& node) const {
    const bool is_empty_list = node.kind == ConfigNode::Kind::list && node.items.empty();
    refuse(node.place,
           fmt::format("{}: {} is {}; it must be {}", subject_, option_.name,
                       is_empty_list ? "an empty list" : node.describe(), option_.expects()));
  }

  const std::string& subject_;
  const Option& option_;
};

}  // namespace

std::string Option::expects() const {
  switch (type) {
    case Type::integer:
      return fmt::format("a whole number from {} to {}", minimum, maximum);
    case Type::real:
      return fmt::format("a number greater than {} and at most {}", minimum, maximum);
    case Type::size:
      return fmt::format("N or [width, height], from {} to {}", minimum, maximum);
    case Type::names:
      return fmt::format("one or more of {}", fmt::join(choices, ", "));
    case Type::choice:
      return fmt::format("one of {}", fmt::join(choices, ", "));
    case Type::flag:
      return "true or false";
    case Type::number:
      return fmt::format("a number from {} to {}", minimum, maximum);
    case Type::numbers:
      return fmt::format("one or more numbers from {} to {}", minimum, maximum);
    case Type::range:
      return "[low, high]";
    case Type::rows:
      return fmt::format("a list of [{}], in whole pixels from {} to {}", fmt::join(fields, ", "),
                         minimum, maximum);
    default:
      return "text";
  }
}

Options::Options(std::string subject, std::span<const Option> declared, const ConfigNode& given)
    : subject_(std::move(subject)), place_(given.place) {
  for (size_t i = 0; i < given.keys.size(); ++i) {
    add(declared[find_name(given.keys[i], names_of(declared), subject_ + " has no option")],
        given.items[i]);
  }
  for (auto& [name, entry] : values_) entry.given = true;
  for (const Option& option : declared) {
    if (has(option.name)) continue;
    if (option.required) {
      refuse(place_, fmt::format("{} needs the option '{}'", subject_, option.name));
    }
    if (!option.fallback.empty())
      add(option, read_value(option, ConfigNode::argument(option.fallback, place_)));
  }
}

void Options::add(const Option& option, const ConfigNode& node) {
  const Reader read(subject_, option);
  Entry& entry = values_[option.name];
  entry.node = node;
  switch (option.type) {
    case Option::Type::text:
      entry.value = read.text(node);
      break;
    case Option::Type::integer:
      entry.value = read.integer(node);
      break;
    case Option::Type::real:
      entry.value = read.real(node);
      break;
    case Option::Type::size:
      entry.value = read.size(node);
      break;
    case Option::Type::names:
      entry.value = read.names(node);
      break;
    case Option::Type::choice:
      entry.value = read.choice(node);
      break;
    case Option::Type::flag:
      entry.value = read.flag(node);
      break;
    case Option::Type::number:
      entry.value = read.number(node);
      break;
    case Option::Type::numbers:
      entry.value = read.numbers(node);
      break;
    case Option::Type::range:
      entry.value = read.range(node);
      break;
    case Option::Type::rows:
      entry.value = read.rows(node);
      break;
  }
}

bool Options::lists(const std::string& name, const std::string& item) const {
  return std::ranges::count(get<Names>(name), item) > 0;
}

std::string Options::place(const std::string& name) const {
  return fmt::format("{}: {}", has(name) ? node(name).place : place_, subject_);
}

ConfigNode read_value(const Option& option, ConfigNode text) {
  if (option.type == Option::Type::text || !text.text.starts_with('[')) return text;
  return parse_yaml(text.text, text.place);
}

size_t find_name(const ConfigNode& name, const Names& all, const std::string& complaint) {
  const auto found = std::ranges::find(all, name.text);
  if (found == all.end()) {
    refuse(name.place,
           fmt::format("{} '{}'{}", complaint, name.text, suggest_name(name.text, all)));
  }
  return found - all.begin();
}

}  // namespace haarness
