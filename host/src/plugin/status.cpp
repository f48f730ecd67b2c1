#include "plugin/status.hpp"

#include <fmt/format.h>

#include <cstring>

#include "core/error.hpp"

namespace haarness {
namespace {

Fault fault_of(haarness_status status) {
  switch (status) {
    case HAARNESS_BAD_OPTION:
      return Fault::usage;
    case HAARNESS_UNAVAILABLE:
      return Fault::unavailable;
    case HAARNESS_DAMAGED:
      return Fault::damaged;
    default:
      return Fault::failed;
  }
}

}  // namespace

void throw_status(haarness_status status, const haarness_error& error, std::string_view subject) {
  const std::string_view message(error.message, strnlen(error.message, sizeof error.message));
  throw Error(fault_of(status), fmt::format("{}: {}", subject, message));
}

}  // namespace haarness
