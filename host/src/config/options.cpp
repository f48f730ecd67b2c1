#include "config/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <utility>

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
    std::string pointed = node.text;
    std::ranges::replace(pointed, ',', '.');
    const auto number = parse_number<double>(pointed);
    if (number && pointed != node.text) {
      refuse(node.place, fmt::format("{}: {} is '{}', with a decimal comma; write {}", subject_,
                                     option_.name, node.text, pointed));
    }
    const bool in_range = number && *number > option_.minimum && *number <= option_.maximum;
    if (!in_range) reject(node);
    return *number;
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
  [[noreturn]] void reject(const ConfigNode& node) const {
    refuse(node.place, fmt::format("{}: {} is {}; it must be {}", subject_, option_.name,
                                   node.describe(), option_.expects()));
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
  for (const Option& option : declared) {
    if (has(option.name)) continue;
    if (option.required) {
      refuse(place_, fmt::format("{} needs the option '{}'", subject_, option.name));
    }
    if (!option.fallback.empty()) add(option, ConfigNode::argument(option.fallback, place_));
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
  }
}

std::string Options::place(const std::string& name) const {
  return fmt::format("{}: {}", has(name) ? node(name).place : place_, subject_);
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
