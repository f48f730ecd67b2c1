#include "detect/narrow_feature.hpp"

#include <haarness/sdk/graph.hpp>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <initializer_list>
#include <limits>

namespace haarness::cpu {
namespace {

constexpr int most_value = std::numeric_limits<int16_t>::max();

// A rectangle in coordinates in which it is upright. For a tilted one they are x + y and y - x,
// and every other point is a pixel.
struct Extent {
  int left, right, top, bottom;
};

Extent extent_of(const haarness_rect& r, bool tilted) {
  if (!tilted) return {r.x, r.x + r.width, r.y, r.y + r.height};
  return {r.x + r.y, r.x + r.y + 2 * r.width, r.y - r.x, r.y - r.x + 2 * r.height};
}

// The value is at its extremes where all pixels of positive weight are 255 and the others 0, or the
// reverse. The rectangles' edges cut the window into cells of one weight each.
bool fits_16_bits(const haarness_split& split) {
  std::array<Extent, 3> extents{};
  std::array<int, 6> xs{};
  std::array<int, 6> ys{};
  for (size_t i = 0; i < extents.size(); ++i) {
    extents[i] = extent_of(split.rects[std::min<int>(i, split.rect_count - 1)], split.tilted != 0);
    xs[2 * i] = extents[i].left;
    xs[2 * i + 1] = extents[i].right;
    ys[2 * i] = extents[i].top;
    ys[2 * i + 1] = extents[i].bottom;
  }
  std::ranges::sort(xs);
  std::ranges::sort(ys);
  double positive = 0;
  double negative = 0;
  for (size_t row = 1; row < ys.size(); ++row) {
    for (size_t column = 1; column < xs.size(); ++column) {
      const int points = (xs[column] - xs[column - 1]) * (ys[row] - ys[row - 1]);
      if (points == 0) continue;
      double weight = 0;
      for (int i = 0; i < split.rect_count; ++i) {
        const Extent& e = extents[i];
        const bool covers =
            e.left < xs[column] && xs[column] <= e.right && e.top < ys[row] && ys[row] <= e.bottom;
        if (covers) weight += split.rects[i].weight;
      }
      const int pixels = split.tilted ? (points + 1) / 2 : points;
      (weight > 0 ? positive : negative) += std::abs(weight) * pixels;
    }
  }
  return 255 * std::max(positive, negative) <= most_value;
}

struct Term {
  Corner corner;
  int factor;
};

// The feature as a sum over distinct corners.
class Terms {
 public:
  Terms(const haarness_split& split, int sign) {
    for (const haarness_rect& r : sdk::rects_of(split)) {
      const int weight = sign * static_cast<int>(r.weight);
      const std::array<Corner, 4> corners = corners_of(r, split.tilted != 0);
      for (int i = 0; i < 4; ++i) add(corners[i], i == 0 || i == 3 ? weight : -weight);
    }
  }

  int largest_factor() const {
    return std::abs(std::ranges::max(terms_, {}, [](Term t) { return std::abs(t.factor); }).factor);
  }

  // Puts the corners in the order of `factors`, if they have exactly those.
  bool match(std::initializer_list<int> factors, NarrowFeature& feature) const {
    std::array<Term, 12> left = terms_;
    Corner* corner = feature.corners.data();
    for (const int factor : factors) {
      Term* term = std::ranges::find(left, factor, &Term::factor);
      if (term == left.end()) return false;
      *corner++ = term->corner;
      term->factor = 0;
    }
    return std::ranges::count(left, 0, &Term::factor) == std::ssize(left);
  }

 private:
  void add(Corner corner, int factor) {
    Term* term = terms_.data();
    while (term != &terms_[count_] && term->corner != corner) ++term;
    if (term == &terms_[count_]) terms_[count_++].corner = corner;
    term->factor += factor;
  }

  std::array<Term, 12> terms_{};
  size_t count_ = 0;
};

}  // namespace

NarrowFeature narrow_feature(const haarness_split& split, int sign) {
  if (!sdk::has_integer_weights(split) || !fits_16_bits(split)) return {};
  const Terms terms(split, sign);
  NarrowFeature feature;
  const auto is = [&](Form form, int multiplier, std::initializer_list<int> factors) {
    feature.form = form;
    feature.multiplier = multiplier;
    return terms.match(factors, feature);
  };
  const int m = terms.largest_factor();
  const bool found = is(Form::edge, 0, {1, 1, -1, -1, 2, -2}) ||
                     is(Form::line, m, {1, 1, -1, -1, m, m, -m, -m}) ||
                     is(Form::checker, 1, {1, 1, 1, 1, -2, -2, -2, -2, 4}) ||
                     is(Form::checker, -1, {-1, -1, -1, -1, 2, 2, 2, 2, -4});
  return found ? feature : NarrowFeature{};
}

}  // namespace haarness::cpu
