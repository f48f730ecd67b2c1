#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "runtime/executor.hpp"

namespace haarness {

// One finished frame.
struct Record {
  std::string_view source;  // the Input's name
  size_t input = 0;         // the Input's index
  int64_t frame_count = 0;  // the source's estimate; 0 if unknown
  int64_t index = 0;
  int64_t time_us = 0;
  std::shared_ptr<Frame> frame = {};

  // These derive every stage's entry, which includes grouping raw hits.
  Json to_json() const;
  // Valid UTF-8, whatever bytes the names hold, and ended by a newline.
  std::string to_json_line() const;
};

}  // namespace haarness
