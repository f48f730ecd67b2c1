#include "results/boxes.hpp"

#include <algorithm>
#include <utility>

#include "cascade/cascade_file.hpp"
#include "core/error.hpp"
#include "graph/ops.hpp"

namespace haarness {
namespace {

// Moves an interval from an axis of `from` pixels to one of `to`. Each end is rounded on its own,
// so that it stays inside the image.
void rescale(int& start, int& length, int from, int to) {
  const auto move = [=](int64_t edge) {
    return static_cast<int>((2 * edge * to + from) / (2 * from));
  };
  const int end = move(start + length);
  start = std::min(move(start), to - 1);
  length = std::max(end - start, 1);
}

}  // namespace

std::shared_ptr<const Cascade> open_cascade(const std::string& name) {
  return load_cascade(find_cascade(name, {}));
}

BoundDetector::BoundDetector(Graph& graph, ValueId image, std::shared_ptr<const Cascade> cascade,
                             const DetectOptions& options)
    : searched_{graph.values[image].shape.width, graph.values[image].shape.height} {
  if (!cascade) refuse("there is no cascade");
  if (std::min({options.min_neighbors, options.min_size.width, options.min_size.height,
                options.max_size.width, options.max_size.height}) < 0) {
    refuse("min_neighbors, min_size and max_size cannot be below 0");
  }
  search_ =
      std::make_shared<const Search>(std::move(cascade), searched_,
                                     SearchOptions{options.scale_factor, options.min_neighbors,
                                                   options.min_size, options.max_size});
  hits_ = add_detect(graph, image, search_);
  graph.export_value(hits_);
}

std::vector<Box> BoundDetector::read(std::span<const Value> values, Size shown) const {
  std::vector<Detection> found = search_->detections(values[hits_].hits);
  if (searched_ != shown) {
    for (Detection& box : found) {
      rescale(box.x, box.width, searched_.width, shown.width);
      rescale(box.y, box.height, searched_.height, shown.height);
    }
    std::ranges::sort(found);
  }
  std::vector<Box> boxes;
  boxes.reserve(found.size());
  for (const Detection& box : found) {
    boxes.push_back({box.x, box.y, box.width, box.height, box.neighbors, box.score});
  }
  return boxes;
}

}  // namespace haarness
