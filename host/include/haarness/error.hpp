#pragma once

#include <haarness/export.hpp>

#include <stdexcept>
#include <string>

namespace haarness {

// What went wrong, as far as a caller can act on it.
enum class Fault {
  failed,       // nothing more specific
  usage,        // the user must change a setting, a name or a file
  unavailable,  // this machine lacks a plugin, driver, device or instruction set
  damaged,      // an input is damaged or cut short
};

// The message is one line for the user: where, what, and what would work.
class HAARNESS_API Error : public std::runtime_error {
 public:
  Error(Fault fault, const std::string& message) : std::runtime_error(message), fault_(fault) {}
  Fault fault() const { return fault_; }

 private:
  Fault fault_;
};

}  // namespace haarness
