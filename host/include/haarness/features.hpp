// Integral tables, and the Haar features that are read from them.
#pragma once

#include <haarness/view.hpp>

#include <vector>

namespace haarness {

enum class Table { sum, squares, tilted };

// Those to write. For U8, `sum` and `tilted` may also both be I64 where I32 would do.
struct Tables {
  MutableView sum = {};
  MutableView squares = {};
  MutableView tilted = {};
};

// One row and column larger than the image, in the narrowest type that cannot overflow.
HAARNESS_API Shape table_shape(const Shape& image, Table table);

// Each gives 0 on a flat image. Left, right, top and bottom are as before any tilt.
enum class HaarKind {
  two_x,            // right - left
  two_y,            // bottom - top
  three_x,          // 2 * middle - left - right
  three_y,          // 2 * middle - top - bottom
  four,             // top left + bottom right - top right - bottom left
  center_surround,  // 8 * the middle of 3 x 3 - the rest
};

struct HAARNESS_API HaarFeature {
  Size window;
  std::vector<haarness_rect> rects;  // 1 to 16; the response is the sum of weight * pixel sum
  bool tilted = false;               // by 45 degrees, clockwise about each rectangle's (x, y)
  bool normalize = false;            // divides by the window's standard deviation; 0 if it is flat
  int step = 1;                      // between the windows of a response map
  std::vector<Point> origins = {};   // of the only windows to try, in place of a map

  // The parts must divide `size`. A tilted one's window has sides of width + height.
  static HaarFeature standard(HaarKind kind, Size size, bool tilted = false);

  // F64: the map, or one row with an element for each origin.
  Shape response_shape(const Shape& image) const;
};

}  // namespace haarness
