#pragma once

#include <span>
#include <string>
#include <string_view>

namespace haarness {

// The end of a message about a name that is not valid: "; did you mean 'x'?" where one of `valid`
// is close, otherwise "; the choices are a, b, c", or nothing where there are none.
std::string suggest_name(std::string_view name, std::span<const std::string> valid);

}  // namespace haarness
