// Reductions: what can be asked for, and what comes back.
#pragma once

#include <haarness/view.hpp>

#include <limits>
#include <string>

namespace haarness {

__extension__ using Int128 = __int128;

// A sum: exact where the elements are integers, and f64 where they are floats.
class HAARNESS_API Total {
 public:
  Total() = default;
  static Total of_integers(Int128 sum) { return {sum, 0, true}; }
  static Total of_floats(double sum) { return {0, sum, false}; }

  bool is_exact() const { return is_exact_; }
  // Throws a usage error for a sum of floats.
  Int128 exact() const {
    if (!is_exact_) throw Error(Fault::usage, "a sum of floats is not exact; use value()");
    return integer_;
  }
  // The nearest f64.
  double value() const { return is_exact_ ? static_cast<double>(integer_) : real_; }
  // Every digit of an integer, or the shortest text that reads back as the same f64.
  std::string to_string() const;

  bool operator==(const Total&) const = default;

 private:
  Total(Int128 integer, double real, bool exact)
      : integer_(integer), real_(real), is_exact_(exact) {}

  Int128 integer_ = 0;
  double real_ = 0;
  bool is_exact_ = true;
};

// The members of Stats to compute. Join them with `|`.
enum class Want : uint32_t {
  count = 0,
  sum = HAARNESS_WANT_SUM,
  mean = sum,
  sum_squares = HAARNESS_WANT_SQUARES,
  deviation = sum | sum_squares,
  extremes = HAARNESS_WANT_EXTREMES,
  in_range = HAARNESS_WANT_IN_RANGE,
  dot = HAARNESS_WANT_DOT,
  difference = HAARNESS_WANT_DIFFERENCE,
};

constexpr Want operator|(Want a, Want b) {
  return Want{static_cast<uint32_t>(a) | static_cast<uint32_t>(b)};
}

struct StatsOptions {
  Want want = Want::deviation | Want::extremes;
  View mask = {};   // U8, of the array's size; only elements whose mask is not 0 count
  View other = {};  // of the array's type and size, for `dot` and `difference`
  double low = 0;   // for `in_range`, which includes both ends
  double high = 0;
};

// A member that was not asked for, or that has no value, is as it stands here.
struct Stats {
  static constexpr double none = std::numeric_limits<double>::quiet_NaN();

  Total sum;
  Total sum_squares;
  Total dot;
  Total difference;  // the sum of |element - other|
  int64_t count = 0;
  int64_t in_range = 0;
  double min = none;  // the extremes pass over NaN
  double max = none;
  Point min_at = {-1, -1};  // the first in row order
  Point max_at = {-1, -1};
  double mean = none;
  double variance = none;  // of the population
  double stddev = none;
};

struct RegionStats {
  Total sum;
  Region region;
  double mean;
  double variance;  // of the population
};

}  // namespace haarness
