#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "core/array.hpp"
#include "core/error.hpp"

namespace haarness {

// The plugin that reads whatever the host cannot.
inline constexpr const char* decoder_plugin = "ffmpeg";

struct SourceOptions {
  bool full_depth = false;  // samples of over 8 bits stay on their own scale, as U16
  bool raw_range = false;   // limited-range luma is not expanded
  bool rgb = false;         // Source::read_rgb will be called
  bool operator==(const SourceOptions&) const = default;
};

struct Format {
  int width = 0;
  int height = 0;
  haarness_type type = HAARNESS_U8;
  int bits = 8;  // of each element that are used
  bool operator==(const Format&) const = default;

  static Format of(const Shape& shape) {
    return {shape.width, shape.height, shape.type,
            8 * static_cast<int>(sdk::element_bytes(shape.type))};
  }
  Shape shape() const { return {type, width, height}; }
  Shape rgb_shape() const { return {type, 3 * width, height}; }
};

struct Picture {
  Format format;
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
  // Writes the picture in its format, to host memory.
  virtual void read(const Buffer& luma) = 0;
  // After `read`: the same in colour, with three elements a pixel.
  virtual void read_rgb(const Buffer& /*rgb*/) { refuse("the source has no colour"); }
};

// What `auto` assumes of an input that does not tell its length: such are usually streams.
inline constexpr int64_t unknown_length_frames = 1000;

// Asked, from any thread, whether to give up.
using ShouldStop = std::function<bool()>;

struct Input {
  std::string name;  // as records give it
  // A source that waits for data throws once the argument says to stop.
  std::function<std::unique_ptr<Source>(const ShouldStop&)> open;
};

}  // namespace haarness
