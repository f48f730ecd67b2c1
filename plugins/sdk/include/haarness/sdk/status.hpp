// Carries C++ exceptions across the C interface.
#pragma once

#include <haarness/plugin.h>

#include <cstdio>
#include <new>
#include <stdexcept>
#include <string>

namespace haarness::sdk {

// Thrown inside a plugin to give the host a particular status. Other exceptions mean "failed".
class Failure : public std::runtime_error {
 public:
  Failure(haarness_status status, const std::string& message)
      : std::runtime_error(message), status_(status) {}
  haarness_status status() const { return status_; }

 private:
  haarness_status status_;
};

template <class Body>
haarness_status guarded(haarness_error* error, const Body& body) noexcept {
  const auto report = [error](haarness_status status, const char* message) {
    std::snprintf(error->message, sizeof error->message, "%s", message);
    return status;
  };
  try {
    body();
    return HAARNESS_OK;
  } catch (const Failure& failure) {
    return report(failure.status(), failure.what());
  } catch (const std::bad_alloc&) {
    return report(HAARNESS_FAILED, "out of memory");
  } catch (const std::exception& exception) {
    return report(HAARNESS_FAILED, exception.what());
  } catch (...) {
    return report(HAARNESS_FAILED, "unknown error");
  }
}

}  // namespace haarness::sdk
