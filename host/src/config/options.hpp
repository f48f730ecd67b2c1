#pragma once

#include <map>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "config/node.hpp"
#include "core/array.hpp"

namespace haarness {

using Names = std::vector<std::string>;
using Numbers = std::vector<double>;

// The one declaration of an option, from which come its checks, its help and its reference entry.
struct Option {
  enum class Type {
    text,     // std::string
    integer,  // int, from minimum to maximum
    real,     // double, above minimum and at most maximum
    size,     // Size, each side from minimum to maximum
    names,    // Names, each one of the choices
    choice,   // int, the index of one of the choices
    flag,     // bool
    number,   // double, from minimum to maximum
    numbers,  // Numbers, each from minimum to maximum
    range,    // Numbers: any two, the lower first
    rows,     // std::vector<Numbers>, each with the fields; whole numbers from minimum to maximum,
              // except that a "weight" is any number
  };

  std::string name;
  Type type;
  std::string help;
  std::string fallback = {};  // as a user would write it; empty if there is none
  bool required = false;
  int minimum = 0;
  int maximum = 0;
  Names choices = {};
  Names fields = {};

  // "a whole number from 2 to 256"
  std::string expects() const;
};

// One stage's options, checked against their declarations.
class Options {
 public:
  // `given` is a map, or empty. Usage errors name their place and then `subject`.
  Options(std::string subject, std::span<const Option> declared, const ConfigNode& given);

  // Whether it was given or has a default.
  bool has(const std::string& name) const { return values_.contains(name); }
  // Whether the user wrote it.
  bool given(const std::string& name) const { return has(name) && values_.at(name).given; }
  // Whether an option of the type `names` holds the item.
  bool lists(const std::string& name, const std::string& item) const;
  template <class T>
  const T& get(const std::string& name) const {
    return std::get<T>(values_.at(name).value);
  }
  // As written, with the folder that a path is relative to.
  const ConfigNode& node(const std::string& name) const { return values_.at(name).node; }
  // The start of a message about the option: "faces.yaml:12:5: detect".
  std::string place(const std::string& name) const;

 private:
  struct Entry {
    ConfigNode node;
    std::variant<std::string, int, double, Size, Names, bool, Numbers, std::vector<Numbers>> value;
    bool given = false;
  };

  void add(const Option& option, const ConfigNode& node);

  std::string subject_;
  std::string place_;
  std::map<std::string, Entry> values_;
};

// An option's value from text, such as a default or an argument, in which "[a, b]" is a list.
ConfigNode read_value(const Option& option, ConfigNode text);

// The index in `all` of the node's text. If it is not there, throws a usage error that gives the
// complaint, the text and the nearest name.
size_t find_name(const ConfigNode& name, const Names& all, const std::string& complaint);

template <class Range>
Names names_of(const Range& items) {
  Names names;
  for (const auto& item : items) names.emplace_back(item.name);
  return names;
}

}  // namespace haarness
