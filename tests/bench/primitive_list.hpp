#pragma once

#include <haarness/engine.hpp>
#include <opencv2/core.hpp>

#include <functional>
#include <string>
#include <vector>

namespace haarness::bench {

// One op, as a user calls it from C++ in this project and in OpenCV.
struct Primitive {
  using Inputs = std::span<const View>;
  using Outputs = std::span<const MutableView>;

  std::string name;
  haarness_type type;
  // Returns a number that sums up whatever it does not write to the outputs.
  std::function<double(const Engine&, Inputs, Outputs)> ours;
  // Empty where OpenCV has no such op. It has one matrix to reuse for each of its results.
  std::function<void(const cv::Mat* inputs, cv::Mat* results)> theirs = {};
  std::function<std::vector<Shape>(const Shape& input)> outputs = {};
  int input_count = 1;
};

std::vector<Primitive> primitive_list();

}  // namespace haarness::bench
