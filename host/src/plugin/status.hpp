#pragma once

#include <haarness/plugin.h>

#include <string_view>

namespace haarness {

// Throws the Error that stands for a plugin's status, as "subject: message".
[[noreturn]] void throw_status(haarness_status status, const haarness_error& error,
                               std::string_view subject);

// Calls a plugin's function, whose last parameter is the error, and throws if it fails.
template <class Function, class... Arguments>
void call_plugin(std::string_view subject, Function function, Arguments... arguments) {
  haarness_error error;
  error.message[0] = '\0';
  const haarness_status status = function(arguments..., &error);
  if (status != HAARNESS_OK) throw_status(status, error, subject);
}

}  // namespace haarness
