#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace haarness {

// What went wrong, as far as a caller can act on it.
enum class Fault {
  failed,       // nothing more specific
  usage,        // the user must change a setting, a name or a file
  unavailable,  // this machine lacks a plugin, driver, device or instruction set
  damaged,      // an input is damaged or cut short
};

// The message is one line for the user: where, what, and what would work.
class Error : public std::runtime_error {
 public:
  Error(Fault fault, const std::string& message) : std::runtime_error(message), fault_(fault) {}
  Fault fault() const { return fault_; }

 private:
  Fault fault_;
};

// Throws a usage error.
template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> text, Arguments&&... arguments) {
  throw Error(Fault::usage, fmt::format(text, std::forward<Arguments>(arguments)...));
}

}  // namespace haarness
