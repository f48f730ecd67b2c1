#include "stages/json.hpp"

#include <algorithm>

namespace haarness {
namespace {

// The library's integers end at 64 bits, so a longer one travels as a binary value of its digits.
bool holds_digits(const Json& value) {
  return value.is_structured() ? std::ranges::any_of(value, holds_digits) : value.is_binary();
}

}  // namespace

Json to_json(const Total& total) {
  if (!total.is_exact()) return total.value();
  if (const auto narrow = static_cast<int64_t>(total.exact()); narrow == total.exact()) {
    return narrow;
  }
  const std::string digits = total.to_string();
  return Json::binary(std::vector<uint8_t>(digits.begin(), digits.end()));
}

std::string json_text(const Json& value) {
  if (!holds_digits(value)) return value.dump(-1, ' ', false, Json::error_handler_t::replace);
  if (value.is_binary()) return {value.get_binary().begin(), value.get_binary().end()};
  std::string text(1, value.is_object() ? '{' : '[');
  for (auto item = value.begin(); item != value.end(); ++item) {
    if (item != value.begin()) text += ',';
    if (value.is_object()) text += json_text(item.key()) + ':';
    text += json_text(*item);
  }
  return text + (value.is_object() ? '}' : ']');
}

}  // namespace haarness
