#pragma once

#include <filesystem>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/error.hpp"

namespace haarness {

// A piece of configuration as the user wrote it, before it is checked.
struct ConfigNode {
  enum class Kind { empty, text, list, map };

  Kind kind = Kind::empty;
  std::string text = {};
  std::string place = {};              // starts a message: "faces.yaml:12:5", or "--set"
  std::string folder = {};             // what a relative path in `text` starts from
  std::vector<ConfigNode> items = {};  // of a list or a map
  std::vector<ConfigNode> keys = {};   // of a map: one text for each item, all different

  static ConfigNode argument(std::string text, std::string place) {
    return {Kind::text, std::move(text), std::move(place)};
  }

  std::filesystem::path path() const { return std::filesystem::path(folder) / text; }

  // For a message: "'0.9'", "a list".
  std::string describe() const {
    if (kind == Kind::text) return "'" + text + "'";
    return kind == Kind::list ? "a list" : kind == Kind::map ? "a map" : "empty";
  }

  // Where one value may stand for a list of one.
  std::vector<ConfigNode> as_list() const {
    if (kind == Kind::empty) return {};
    return kind == Kind::list ? items : std::vector<ConfigNode>{*this};
  }
};

// Its message starts with a place in the configuration.
struct PlacedError : Error {
  PlacedError(Fault fault, const std::string& place, const std::string& cause)
      : Error(fault, place + ": " + cause) {}
};

// Throws a usage error about a place. A literal first argument is a format, for the other overload.
template <class Place, class Cause>
  requires(!std::is_array_v<Place>)
[[noreturn]] void refuse(const Place& place, Cause&& cause) {
  throw PlacedError(Fault::usage, place, std::forward<Cause>(cause));
}

// Gives an error from `body` the place in the configuration that led to it.
template <class Place, class Body>
auto at_place(const Place& place, const Body& body) {
  try {
    return body();
  } catch (const Error& error) {
    throw PlacedError(error.fault(), place, error.what());
  }
}

}  // namespace haarness
