// Runs the examples of docs/cpp-api.md.
#include <haarness/haarness.hpp>

#include <cassert>
#include <cstdio>
#include <numeric>
#include <vector>

int main() try {
#include "guide.inc"
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
