#pragma once

#include <haarness/export.hpp>
#include <haarness/geometry.hpp>

#include <memory>
#include <string>

namespace haarness {

// It never changes, so any number of threads and engines can share it.
class Cascade;

// `name` is an XML file, or an installed stock cascade.
HAARNESS_API std::shared_ptr<const Cascade> open_cascade(const std::string& name);

// They mean what those of OpenCV's detectMultiScale do.
struct DetectOptions {
  double scale_factor = 1.1;
  int min_neighbors = 3;
  Size min_size = {};
  Size max_size = {};
};

struct Box {
  int x, y, width, height;
  int neighbors;
  double score;
  bool operator==(const Box&) const = default;
};

}  // namespace haarness
