#include "core/nearest_name.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>
#include <vector>

namespace haarness {
namespace {

bool same_letter(unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); }

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), size_t{0});
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replaced = diagonal + (same_letter(letter, b[j - 1]) ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string suggest_name(std::string_view name, std::span<const std::string> valid) {
  if (valid.empty()) return {};
  name = name.substr(0, 256);
  const auto distance = [name](const std::string& other) {
    // A name that is only part of a valid one is nearer than any that is just alike.
    const bool is_part = name.size() >= 3 && other.find(name) != std::string::npos;
    const size_t edits = edit_distance(name, other);
    const bool is_close = edits <= std::max<size_t>(2, name.size() / 3);
    return std::pair(edits <= 2 ? 0 : is_part ? 1 : is_close ? 2 : 3, edits);
  };
  const std::string& nearest = *std::ranges::min_element(valid, {}, distance);
  if (distance(nearest).first < 3) return fmt::format("; did you mean '{}'?", nearest);
  return fmt::format("; the choices are {}", fmt::join(valid, ", "));
}

}  // namespace haarness
