#include "check/cases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "check/random_cascade.hpp"
#include "check/random_image.hpp"
#include "graph/ops.hpp"

namespace haarness {
namespace {

Size size_of(const Shape& shape) { return {shape.width, shape.height}; }

// Adds ops to a graph, each with random options.
class Builder {
 public:
  explicit Builder(uint64_t seed) : random_(seed) {}

  void integral() { integral_of(input()); }
  void histogram() { graph_.export_value(add_histogram(graph_, input())); }
  void equalize() { graph_.export_value(add_equalize(graph_, input())); }
  void stats() { graph_.export_value(add_stats(graph_, input())); }
  void resize() { graph_.export_value(resize_of(input())); }

  void detect() {
    const std::shared_ptr<const Cascade> cascade = random_cascade(random_);
    const Size window = cascade->window();
    const Size room = random_.pick<Size>({{2, 2}, {700, 20}, {20, 400}, {160, 120}, {160, 120}});
    const Size size{window.width + random_.integer(-1, room.width),
                    window.height + random_.integer(-1, room.height)};
    make_image_ = random_scene;
    detect_in(input(size), cascade);
  }

  // Two inputs, images that stay inside the plan, and images that are both read and returned.
  void graph() {
    std::vector<ValueId> images{input({random_.integer(30, 300), random_.integer(30, 200)})};
    if (random_.one_in(3)) images.push_back(input());
    const auto any_image = [&] { return images[random_.integer(0, std::ssize(images) - 1)]; };
    for (int count = random_.integer(1, 3); count > 0; --count) {
      const ValueId from = any_image();
      images.push_back(random_.one_in(2) ? add_equalize(graph_, from) : resize_of(from));
      if (random_.one_in(3)) graph_.export_value(images.back());
    }
    graph_.export_value(add_stats(graph_, images.back()));
    graph_.export_value(add_histogram(graph_, any_image()));
    integral_of(any_image());
    for (int count = random_.integer(0, 2); count > 0; --count) {
      const ValueId image = any_image();
      if (sdk::element_count(graph_.values[image].shape) > 60'000) continue;
      detect_in(image, random_cascade(random_));
    }
  }

  Case finish(std::string_view kind, uint64_t seed) {
    const Shape first = graph_.values[0].shape;
    Case made{
        fmt::format("{} of {}x{}, seed {}", kind, first.width, first.height, seed), graph_, {}};
    made.frames.resize(3);
    for (std::vector<Array>& inputs : made.frames) {
      for (const Graph::Value& value : graph_.values) {
        if (value.role != HAARNESS_INPUT) continue;
        inputs.push_back(make_image_(random_, size_of(value.shape)));
      }
    }
    return made;
  }

 private:
  ValueId input(Size size) { return graph_.add_input({HAARNESS_U8, size.width, size.height}); }
  ValueId input() { return input(random_size(random_)); }

  void integral_of(ValueId image) {
    const int wanted = random_.integer(1, 7);
    for (const ValueId table :
         add_integral(graph_, image, {(wanted & 1) != 0, (wanted & 2) != 0, (wanted & 4) != 0})) {
      if (table != HAARNESS_ABSENT) graph_.export_value(table);
    }
  }

  ValueId resize_of(ValueId image) {
    const Size from = size_of(graph_.values[image].shape);
    const double scale = random_.pick({1.0, 0.5, 2.0, random_.real(0.01, 1), random_.real(0.2, 1)});
    const Size scaled{std::max(1, static_cast<int>(from.width * scale)),
                      std::max(1, static_cast<int>(from.height * scale))};
    return add_resize(graph_, image, random_.one_in(3) ? random_size(random_) : scaled);
  }

  void detect_in(ValueId image, const std::shared_ptr<const Cascade>& cascade) {
    SearchOptions options{.scale_factor = random_.pick({1.15, 1.3, 1.5, 2.0, 2.3})};
    if (random_.one_in(4)) options.min_size = {2 * cascade->window().width, 0};
    const auto search =
        std::make_shared<const Search>(cascade, size_of(graph_.values[image].shape), options);
    graph_.export_value(add_detect(graph_, image, search));
  }

  Random random_;
  Graph graph_;
  Array (*make_image_)(Random&, Size) = random_image;
};

constexpr std::pair<std::string_view, void (Builder::*)()> kinds[] = {
    {HAARNESS_OP_INTEGRAL, &Builder::integral},
    {HAARNESS_OP_HISTOGRAM, &Builder::histogram},
    {HAARNESS_OP_EQUALIZE, &Builder::equalize},
    {HAARNESS_OP_STATS, &Builder::stats},
    {HAARNESS_OP_RESIZE, &Builder::resize},
    {HAARNESS_OP_DETECT, &Builder::detect},
    {"graph", &Builder::graph}};

}  // namespace

std::vector<std::string> case_kinds() {
  std::vector<std::string> names;
  for (const auto& [name, build] : kinds) names.emplace_back(name);
  return names;
}

Case random_case(std::string_view kind, uint64_t seed) {
  Builder builder(seed);
  for (const auto& [name, build] : kinds) {
    if (name != kind) continue;
    (builder.*build)();
    return builder.finish(kind, seed);
  }
  throw std::invalid_argument(fmt::format("there are no cases for {}", kind));
}

Case detect_case(std::string name, std::shared_ptr<const Cascade> cascade,
                 const SearchOptions& options, std::span<const Array> images) {
  Case made{std::move(name), {}, {}};
  const Shape shape = images[0].shape();
  const auto search = std::make_shared<const Search>(std::move(cascade), size_of(shape), options);
  made.graph.export_value(add_detect(made.graph, made.graph.add_input(shape), search));
  for (const Array& image : images) made.frames.push_back({image});
  return made;
}

}  // namespace haarness
