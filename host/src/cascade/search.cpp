#include "cascade/search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.hpp"

namespace haarness {
namespace {

int rounded(float value) { return static_cast<int>(std::lrint(value)); }
int divide_up(int dividend, int divisor) { return (dividend + divisor - 1) / divisor; }

Size box_size(Size window, float scale) {
  return {rounded(static_cast<float>(window.width) * scale),
          rounded(static_cast<float>(window.height) * scale)};
}

[[noreturn]] void refuse_levels(double scale_factor, Size image) {
  throw Error(Fault::usage,
              fmt::format("scale_factor is {}, which needs more than {} levels for a {}x{} image; "
                          "use a larger one",
                          scale_factor, max_levels, image.width, image.height));
}

std::vector<float> scales_to_search(Size window, Size image, const SearchOptions& options) {
  const Size least = options.min_size;
  const Size most =
      options.max_size.width == 0 || options.max_size.height == 0 ? image : options.max_size;
  // Scales outside the size limits are not levels, but passing over them takes time too.
  constexpr int max_scales = 1000 * max_levels;
  std::vector<float> kept;
  float nearest = 0;
  double nearest_distance = INFINITY;
  double factor = 1;
  for (int count = 0; std::rint(window.width * factor) <= image.width &&
                      std::rint(window.height * factor) <= image.height;
       ++count) {
    const auto scale = static_cast<float>(factor);
    const Size box = box_size(window, scale);
    if (box.width >= least.width && box.height >= least.height && box.width <= most.width &&
        box.height <= most.height) {
      kept.push_back(scale);
    }
    const double dx = static_cast<double>(box.width) - least.width;
    const double dy = static_cast<double>(box.height) - least.height;
    if (dx * dx + dy * dy < nearest_distance) {
      nearest_distance = dx * dx + dy * dy;
      nearest = scale;
    }
    if (kept.size() > max_levels || count > max_scales) refuse_levels(options.scale_factor, image);
    factor *= options.scale_factor;
  }
  if (kept.empty() && nearest != 0) kept.push_back(nearest);
  return kept;
}

std::vector<haarness_level> list_levels(Size window, Size image, const SearchOptions& options) {
  if (!std::isgreater(options.scale_factor, 1)) {
    throw Error(Fault::usage,
                fmt::format("scale_factor is {}; it must be greater than 1", options.scale_factor));
  }
  std::vector<haarness_level> levels;
  int stripes = 0;
  for (const float scale : scales_to_search(window, image, options)) {
    const int width = rounded(static_cast<float>(image.width) / scale);
    const int height = rounded(static_cast<float>(image.height) / scale);
    const int step = scale < 2 ? 2 : 1;
    const int x_end = width + 1 - window.width;
    const int y_end = height + 1 - window.height;
    if (x_end < 1 || y_end < 1) continue;
    // OpenCV shares the rows among stripes, whose number comes from the first level. Their height
    // is worked out from a truncated row count, so they can fall short of the last row.
    if (stripes == 0) stripes = divide_up(x_end, 32);
    const int covered_rows = stripes * std::max(divide_up(y_end / step, stripes), 1);
    levels.push_back({width, height, step, divide_up(x_end, step),
                      std::min(divide_up(y_end, step), covered_rows), scale});
  }
  return levels;
}

}  // namespace

Search::Search(std::shared_ptr<const Cascade> cascade, Size image, const SearchOptions& options)
    : cascade_(std::move(cascade)),
      image_(image),
      min_neighbors_(options.min_neighbors),
      levels_(list_levels(cascade_->window(), image, options)),
      params_{sizeof params_, &cascade_->view(), levels_.data(),
              static_cast<int32_t>(levels_.size())} {}

std::vector<Detection> Search::detections(std::span<const haarness_hit> hits) const {
  std::vector<Detection> boxes;
  boxes.reserve(hits.size());
  for (const haarness_hit& hit : hits) {
    const float scale = levels_.at(hit.level).scale;
    const Size box = box_size(cascade_->window(), scale);
    boxes.push_back({.y = rounded(static_cast<float>(hit.y) * scale),
                     .x = rounded(static_cast<float>(hit.x) * scale),
                     .width = box.width,
                     .height = box.height,
                     .score = hit.score});
  }
  boxes = group_hits(std::move(boxes), min_neighbors_);
  for (Detection& box : boxes) {
    box.width = std::min(box.width, image_.width - box.x);
    box.height = std::min(box.height, image_.height - box.y);
  }
  std::erase_if(boxes, [](const Detection& box) { return box.width < 1 || box.height < 1; });
  std::ranges::sort(boxes);
  return boxes;
}

}  // namespace haarness
