// The fixture of the interface's tests: one instance for each backend, on each of its devices.
// HAARNESS_TEST_DEVICE keeps only the devices whose description contains its value.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <haarness/haarness.hpp>

#include <functional>
#include <random>

namespace haarness::test {

class Api : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;
  void on_each_device(const std::function<void(const Engine&)>& body) const;

 private:
  std::vector<Engine> engines_;
};

// The message of the usage error that `body` throws.
std::string refusal(const std::function<void()>& body);
#define EXPECT_REFUSED(call, part) EXPECT_THAT(refusal([&] { call; }), testing::HasSubstr(part))

// Rows with padding between them. Integers take any value, and floats small whole ones.
template <class T>
struct Image {
  Image(int its_width, int its_height, unsigned seed = 1)
      : width(its_width), height(its_height), elements(static_cast<size_t>(stride()) * height) {
    std::mt19937 random(seed);
    for (T& element : elements) {
      element = static_cast<T>(std::is_integral_v<T> ? random() : random() % 1000);
    }
  }

  int stride() const { return width + 3; }
  T& at(int x, int y) { return elements[static_cast<size_t>(y) * stride() + x]; }
  MutableView view() { return {elements.data(), width, height, stride() * sizeof(T)}; }
  std::vector<T> pixels(const Region& region) {
    std::vector<T> inside;
    for (int y = region.y; y < region.y + region.height; ++y) {
      inside.insert(inside.end(), &at(region.x, y), &at(region.x, y) + region.width);
    }
    return inside;
  }
  std::vector<T> pixels() { return pixels({0, 0, width, height}); }

  int width;
  int height;
  std::vector<T> elements;
};

}  // namespace haarness::test
