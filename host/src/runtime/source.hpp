#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "core/array.hpp"

namespace haarness {

// The plugin that reads whatever the host cannot.
inline constexpr const char* decoder_plugin = "ffmpeg";

struct Picture {
  Size size;
  int64_t time_us = 0;
};

// The pictures of one input, for one thread at a time. Errors start with the input's name. A
// damaged input gives every picture that it can, and then throws.
class Source {
 public:
  virtual ~Source() = default;

  // An estimate; 0 if unknown.
  virtual int64_t frame_count() const = 0;
  // Nothing at the end. Each picture is read before the next is asked for.
  virtual std::optional<Picture> next() = 0;
  // Writes the picture as 8-bit gray, to host memory.
  virtual void read(const Buffer& luma) = 0;
};

// Asked, from any thread, whether to give up.
using ShouldStop = std::function<bool()>;

struct Input {
  std::string name;  // as records give it
  // A source that waits for data throws once the argument says to stop.
  std::function<std::unique_ptr<Source>(const ShouldStop&)> open;
};

}  // namespace haarness
