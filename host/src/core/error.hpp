#pragma once

#include <fmt/core.h>
#include <haarness/error.hpp>

#include <utility>

namespace haarness {

// Throws a usage error.
template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> text, Arguments&&... arguments) {
  throw Error(Fault::usage, fmt::format(text, std::forward<Arguments>(arguments)...));
}

}  // namespace haarness
