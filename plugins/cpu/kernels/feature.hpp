// The ops that read integral tables. The loops along a row are plain enough for the compiler to
// vectorise, at any instruction set's width.
#pragma once

#include <cmath>
#include <span>

#include "corners.hpp"
#include "kernels/blocks.hpp"
#include "kernels/streaming.hpp"

namespace haarness::cpu {

// A rectangle's sum, for windows along a row.
template <class T>
class RectSums {
 public:
  RectSums() = default;
  RectSums(const sdk::Plane<const T>& table, int x, int y, const haarness_rect& rect, bool tilted) {
    std::ranges::transform(corners_of(rect, tilted), corners_.begin(),
                           [&](Corner at) { return table[y + at.y] + x + at.x; });
  }

  // Integers may wrap on the way to a sum that fits.
  HAARNESS_INLINE T operator[](ptrdiff_t x) const {
    using Term = std::conditional_t<std::is_same_v<T, double>, double,
                                    std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>;
    return static_cast<T>(Term(corners_[0][x]) - Term(corners_[1][x]) - Term(corners_[2][x]) +
                          Term(corners_[3][x]));
  }

 private:
  std::array<const T*, 4> corners_{};
};

template <class T>
void plan_box_sums(const sdk::Node& node, Schedule& schedule) {
  const auto& params = node.params<haarness_box_sums_params>();
  // Four scattered reads take about as long as a run of 32 elements.
  const std::vector<Rows> shares = schedule.shares(params.region_count, 32LL * params.region_count);
  schedule.add_tasks(std::ssize(shares), [=, &params, &values = schedule.values()](int share, int) {
    const auto table = values.plane<const T>(node.input());
    sdk::Sum<T>* sums = values.plane<sdk::Sum<T>>(node.output())[0];
    for (int i = shares[share].begin; i < shares[share].end; ++i) {
      const auto& [x, y, width, height] = params.regions[i];
      sums[i] = RectSums<T>(table, x, y, {0, 0, width, height, 1}, false)[0];
    }
  });
}

template <class T>
class FeatureReader {
 public:
  FeatureReader(const sdk::Node& node, const sdk::HostValues& values)
      : params_(node.params<haarness_feature_params>()),
        table_(values.plane<const T>(node.input(0))),
        sums_(values.plane<const T>(node.input(1))),
        squares_(values.plane<const sdk::Sum<T>>(node.input(2))) {}

  // The responses of `count` windows, from (x, y) on and `step` apart.
  template <class Step>
  void read(int x, int y, int count, Step step, double* responses) const {
    const int first_group = 2 - params_.rect_count % 2;
    first_group == 1 ? add_rects<1, true>(0, x, y, count, step, responses)
                     : add_rects<2, true>(0, x, y, count, step, responses);
    for (int first = first_group; first < params_.rect_count; first += 2) {
      add_rects<2, false>(first, x, y, count, step, responses);
    }
    if (!sums_) return;
    // With 8-bit pixels and a small window, f64 is exact however the variance is taken.
    if (sizeof(T) == 4 && params_.window_width * params_.window_height <= 512 * 512) {
      normalize<false>(x, y, count, step, responses);
    } else {
      normalize<std::is_integral_v<T>>(x, y, count, step, responses);
    }
  }

  // As `read` with a step of 1, a few at a time through the first-level cache.
  void read_streaming(int y, int count, double* responses) const {
    alignas(64) std::array<double, 128> part{};
    for_each_step<part.size()>(count, to_alignment(responses), [&](int first, int length) {
      read(first, y, length, std::integral_constant<int, 1>(), part.data());
      for (int i = 0; i < length; i += lanes<double>) {
        stream(responses + first + i, length - i, load(&part[i]));
      }
    });
  }

 private:
  template <int rects, bool starts, class Step>
  void add_rects(int first, int x, int y, int count, Step step, double* responses) const {
    std::array<RectSums<T>, rects> sums;
    std::array<double, rects> weights{};
    for (int i = 0; i < rects; ++i) {
      sums[i] = {table_, x, y, params_.rects[first + i], params_.tilted != 0};
      weights[i] = params_.rects[first + i].weight;
    }
#pragma omp simd
    for (ptrdiff_t i = 0; i < count; ++i) {
      double response =
          (starts ? 0 : responses[i]) + weights[0] * static_cast<double>(sums[0][i * step]);
      if constexpr (rects == 2) response += weights[1] * static_cast<double>(sums[1][i * step]);
      responses[i] = response;
    }
  }

  template <bool centred, class Step>
  void normalize(int x, int y, int count, Step step, double* responses) const {
    const haarness_rect window{0, 0, params_.window_width, params_.window_height, 1};
    const int64_t pixels = int64_t{window.width} * window.height;
    const auto area = static_cast<double>(pixels);
    const sdk::Sum<T>* corners = squares_[y + window.height] + x + window.width;
    const RectSums<T> sums(sums_, x, y, window, false);
    const RectSums<sdk::Sum<T>> squares(squares_, x, y, window, false);
#pragma omp simd
    for (ptrdiff_t i = 0; i < count; ++i) {
      sdk::Sum<T> sum = sums[i * step];
      sdk::Sum<T> square_sum = squares[i * step];
      if constexpr (centred) {
        const double half_up = static_cast<double>(sum) / area + 0.5;
        const auto mean = static_cast<int32_t>(half_up);
        const int64_t offset = sum - pixels * mean;
        square_sum -= mean * sum;
        square_sum -= mean * offset;
        sum = offset;
      }
      const double variance = area * static_cast<double>(square_sum) -
                              static_cast<double>(sum) * static_cast<double>(sum);
      const double noise = std::is_integral_v<T> ? 0 : 0x1p-40 * area * corners[i * step];
      const double normalized = responses[i] * area / std::sqrt(variance);
      responses[i] = variance > noise ? normalized : 0;
    }
  }

  const haarness_feature_params& params_;
  sdk::Plane<const T> table_, sums_;
  sdk::Plane<const sdk::Sum<T>> squares_;
};

template <class T>
void plan_feature(const sdk::Node& node, Schedule& schedule) {
  const auto& params = node.params<haarness_feature_params>();
  const bool streams = is_worth_streaming(node);
  schedule.add_row_pass(
      node.output(), [=, &params, &values = schedule.values()](const Chunk& chunk) {
        const FeatureReader<T> reader(node, values);
        const auto result = values.plane<double>(node.output());
        for (int row = chunk.rows.begin; row < chunk.rows.end; ++row) {
          if (params.origins != nullptr) {
            for (ptrdiff_t i = 0; i < result.width; ++i) {
              reader.read(params.origins[2 * i], params.origins[2 * i + 1], 1, 0, result[0] + i);
            }
          } else if (params.step == 1 && streams) {
            reader.read_streaming(row, result.width, result[row]);
          } else if (params.step == 1) {
            reader.read(0, row, result.width, std::integral_constant<int, 1>(), result[row]);
          } else {
            reader.read(0, row * params.step, result.width, params.step, result[row]);
          }
        }
        if (streams) end_streaming();
      });
}

}  // namespace haarness::cpu
