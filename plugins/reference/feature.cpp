// The ops that read integral tables.
#include <cmath>
#include <span>

#include "ops.hpp"

namespace haarness::reference {

namespace {

// A window's variance times its area squared.
double scaled_variance(double area, int64_t sum, int64_t squares, int64_t /*corner*/) {
  const auto mean = static_cast<__int128_t>(std::floor(static_cast<double>(sum) / area + 0.5));
  const auto count = static_cast<int64_t>(area);
  const auto offset = static_cast<double>(sum - count * mean);
  return area * static_cast<double>(squares - 2 * mean * sum + count * mean * mean) -
         offset * offset;
}

double scaled_variance(double area, double sum, double squares, double corner) {
  const double variance = area * squares - sum * sum;
  return variance > 0x1p-40 * area * corner ? variance : 0;
}

}  // namespace

void run_box_sums(const Node& node, HostValues& values) {
  const auto& params = node.params<haarness_box_sums_params>();
  sdk::with_type<int32_t, int64_t, double>(node.input_shape().type, [&]<class T>(T) {
    const auto table = values.plane<const T>(node.input());
    const auto sums = values.plane<sdk::Sum<T>>(node.output());
    for (int i = 0; i < sums.width; ++i) {
      const auto& [x, y, width, height] = params.regions[i];
      sums[0][i] = rect_sum(table, x, y, {0, 0, width, height, 1}, false);
    }
  });
}

void run_feature(const Node& node, HostValues& values) {
  const auto& params = node.params<haarness_feature_params>();
  const auto result = values.plane<double>(node.output());
  const haarness_rect window{0, 0, params.window_width, params.window_height, 1};
  const double area = static_cast<double>(window.width) * window.height;
  sdk::with_type<int32_t, int64_t, double>(node.input_shape().type, [&]<class T>(T) {
    const auto table = values.plane<const T>(node.input(0));
    const auto sums = values.plane<const T>(node.input(1));
    const auto squares = values.plane<const sdk::Sum<T>>(node.input(2));
    const auto response_at = [&](int x, int y) {
      double response = 0;
      for (const haarness_rect& rect : std::span(params.rects, params.rect_count)) {
        response += rect.weight * static_cast<double>(rect_sum(table, x, y, rect, params.tilted));
      }
      if (!sums) return response;
      const double variance = scaled_variance(area, rect_sum(sums, x, y, window, false),
                                              rect_sum(squares, x, y, window, false),
                                              squares[y + window.height][x + window.width]);
      return variance > 0 ? response * area / std::sqrt(variance) : 0;
    };
    for (int j = 0; j < result.height; ++j) {
      for (ptrdiff_t i = 0; i < result.width; ++i) {
        result[j][i] = params.origins
                           ? response_at(params.origins[2 * i], params.origins[2 * i + 1])
                           : response_at(i * params.step, j * params.step);
      }
    }
  });
}

}  // namespace haarness::reference
