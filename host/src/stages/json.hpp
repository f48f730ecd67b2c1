// JSON for records, which may hold integers of 128 bits.
#pragma once

#include <haarness/stats.hpp>
#include <nlohmann/json.hpp>

#include <optional>
#include <string>

#include "stages/stage.hpp"

namespace haarness {

// Only json_text can write the result.
Json to_json(const Total& total);

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

// One line of valid UTF-8, whatever bytes the strings hold. NaN and infinity become null.
std::string json_text(const Json& value);

}  // namespace haarness
