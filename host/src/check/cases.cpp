#include "check/cases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "check/random_cascade.hpp"
#include "check/random_image.hpp"
#include "graph/ops.hpp"

namespace haarness {
namespace {

// Adds ops to a graph, each with random options.
class Builder {
 public:
  explicit Builder(uint64_t seed) : random_(seed) {}

  void integral() { integral_of(input_of(table_source())); }
  void equalize() { graph_.export_value(add_equalize(graph_, input())); }
  void clahe() { graph_.export_value(clahe_of(input())); }

  void box_sums() {
    const ValueId image = input_of(table_source());
    const PerTable<ValueId> tables = add_integral(graph_, image, {true, true, false});
    for (const ValueId table : {tables[0], tables[1]}) {
      graph_.export_value(add_box_sums(graph_, table, regions(size_of(image), 300)));
    }
  }

  void feature() {
    finite_ = true;
    const ValueId image = input_of(table_source());
    const Size size = size_of(image);
    Feature feature{.window = {random_.integer(1, std::min(size.width, 40)),
                               random_.integer(1, std::min(size.height, 40))},
                    .rects = {}};
    feature.tilted = std::min(feature.window.width, feature.window.height) > 1 && random_.one_in(3);
    feature.normalize = random_.one_in(2);
    feature.step = random_.pick({1, 1, 2, 3, 40});
    for (int count = random_.pick({1, 2, 3, 4, 16}); count > 0; --count) {
      feature.rects.push_back(random_rect(random_, feature.window, feature.tilted, {1, 1}));
      feature.rects.back().weight = random_.pick({-1.F, 2.F, 0.3F, -9.F});
    }
    for (int count = random_.one_in(4) ? random_.integer(1, 300) : 0; count > 0; --count) {
      feature.origins.push_back({random_.integer(0, size.width - feature.window.width),
                                 random_.integer(0, size.height - feature.window.height)});
    }
    graph_.export_value(
        add_feature(graph_, add_integral(graph_, image, feature.tables()), feature));
  }

  void histogram() {
    const haarness_type type = random_.pick({HAARNESS_U8, HAARNESS_U8, HAARNESS_U16, HAARNESS_I32});
    const Size size = random_size(random_);
    Binning binning{.bins = random_.pick({2, 7, 256, 1000, 4096, 65536}),
                    .low = random_.pick<int64_t>({0, 0, 0, -300, 77, INT32_MIN}),
                    .channels = random_.pick({1, 1, 1, 2, 3, 4})};
    const auto span =
        random_.pick<int64_t>({1, 1000, 1024, 4096, 65536, binning.bins, 3'000'000'001, 1LL << 32});
    binning.high = std::min(binning.low + span, int64_t{1} << 31);
    const ValueId image = graph_.add_input({type, size.width * binning.channels, size.height});
    if (random_.one_in(3)) binning.mask = input(size);
    if (random_.one_in(3)) binning.regions = regions(size, binning.bins > 1000 ? 3 : 20);
    graph_.export_value(add_histogram(graph_, image, binning));
  }

  void stats() {
    const ValueId image = input_of(any_numbers());
    const Shape shape = graph_.values[image].shape;
    Reduction reduction;
    if (!random_.one_in(5)) {
      reduction.wanted = random_.one_in(2) ? random_.integer(0, 63) : 1 << random_.integer(0, 5);
    }
    if (random_.one_in(3)) {
      reduction.grid = {random_.integer(1, std::min(shape.width, random_.pick({4, 40, 400}))),
                        random_.integer(1, std::min(shape.height, 20))};
    }
    reduction.low = random_.pick({-1e30, -3.3, 0.0, 17.0, 200.5});
    reduction.high = random_.pick({-1.0, 17.0, 128.0, 40'000.0, 1e30});
    if (random_.one_in(3)) reduction.mask = input(size_of(image));
    reduction.other = random_.one_in(8) ? image : graph_.add_input(shape);
    graph_.export_value(add_stats(graph_, image, reduction));
  }

  void projections() {
    const int wanted = random_.integer(1, 3);
    export_all(add_projections(graph_, input_of(any_numbers()), wanted != 1, wanted != 2));
  }

  void resize() { graph_.export_value(resize_of(input())); }

  void detect() {
    const std::shared_ptr<const Cascade> cascade = random_cascade(random_);
    const Size window = cascade->window();
    const Size room = random_.pick<Size>({{2, 2}, {700, 20}, {20, 400}, {160, 120}, {160, 120}});
    const Size size{window.width + random_.integer(-1, room.width),
                    window.height + random_.integer(-1, room.height)};
    scenes_ = true;
    detect_in(input(size), cascade);
  }

  // Two inputs, images that stay inside the plan, and images that are both read and returned.
  void graph() {
    std::vector<ValueId> images{input({random_.integer(30, 300), random_.integer(30, 200)})};
    if (random_.one_in(3)) images.push_back(input());
    const auto any_image = [&] { return images[random_.integer(0, std::ssize(images) - 1)]; };
    for (int count = random_.integer(1, 3); count > 0; --count) {
      const ValueId from = any_image();
      images.push_back(random_.one_in(2)   ? resize_of(from)
                       : random_.one_in(2) ? add_equalize(graph_, from)
                                           : clahe_of(from));
      if (random_.one_in(3)) graph_.export_value(images.back());
    }
    graph_.export_value(add_stats(graph_, images.back()));
    graph_.export_value(add_histogram(graph_, any_image()));
    if (random_.one_in(2)) export_all(add_projections(graph_, any_image(), true, true));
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
        inputs.push_back(scenes_ ? random_scene(random_, {value.shape.width, value.shape.height})
                                 : random_array(random_, value.shape, finite_));
      }
    }
    return made;
  }

 private:
  ValueId input(Size size) { return graph_.add_input({HAARNESS_U8, size.width, size.height}); }
  ValueId input() { return input(random_size(random_)); }

  ValueId input_of(haarness_type type) {
    const Size size = random_size(random_);
    return graph_.add_input({type, size.width, size.height});
  }
  haarness_type table_source() {
    return random_.pick({HAARNESS_U8, HAARNESS_U8, HAARNESS_U16, HAARNESS_F32});
  }
  haarness_type any_numbers() {
    return random_.pick({HAARNESS_U8, HAARNESS_U16, HAARNESS_I32, HAARNESS_F32});
  }
  Size size_of(ValueId value) const {
    return {graph_.values[value].shape.width, graph_.values[value].shape.height};
  }

  void export_all(std::span<const ValueId> values) {
    for (const ValueId value : values) {
      if (value != HAARNESS_ABSENT) graph_.export_value(value);
    }
  }

  std::vector<Region> regions(Size image, int most) {
    std::vector<Region> regions(random_.integer(1, most));
    for (Region& region : regions) {
      const haarness_rect rect = random_rect(random_, image, false, {1, 1});
      region = {rect.x, rect.y, rect.width, rect.height};
    }
    return regions;
  }

  void integral_of(ValueId image) {
    const int bits = random_.integer(1, 7);
    const PerTable<bool> wanted{(bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0};
    finite_ = wanted[HAARNESS_TABLE_TILTED];
    export_all(add_integral(graph_, image, wanted));
  }

  ValueId clahe_of(ValueId image) {
    const Size grid =
        random_.one_in(3) ? Size{8, 8} : Size{random_.integer(1, 30), random_.integer(1, 12)};
    return add_clahe(graph_, image, random_.pick({0.0, 0.01, 2.0, 3.7, 40.0}), grid);
  }

  ValueId resize_of(ValueId image) {
    const Size from = size_of(image);
    const double scale = random_.pick({1.0, 0.5, 2.0, random_.real(0.01, 1), random_.real(0.2, 1)});
    const Size scaled{std::max(1, static_cast<int>(from.width * scale)),
                      std::max(1, static_cast<int>(from.height * scale))};
    return add_resize(graph_, image, random_.one_in(3) ? random_size(random_) : scaled);
  }

  void detect_in(ValueId image, const std::shared_ptr<const Cascade>& cascade) {
    SearchOptions options{.scale_factor = random_.pick({1.15, 1.3, 1.5, 2.0, 2.3})};
    if (random_.one_in(4)) options.min_size = {2 * cascade->window().width, 0};
    const auto search = std::make_shared<const Search>(cascade, size_of(image), options);
    graph_.export_value(add_detect(graph_, image, search));
  }

  Random random_;
  Graph graph_;
  bool scenes_ = false;
  bool finite_ = false;
};

constexpr std::pair<std::string_view, void (Builder::*)()> kinds[] = {
    {HAARNESS_OP_INTEGRAL, &Builder::integral},
    {HAARNESS_OP_BOX_SUMS, &Builder::box_sums},
    {HAARNESS_OP_FEATURE, &Builder::feature},
    {HAARNESS_OP_HISTOGRAM, &Builder::histogram},
    {HAARNESS_OP_EQUALIZE, &Builder::equalize},
    {HAARNESS_OP_CLAHE, &Builder::clahe},
    {HAARNESS_OP_STATS, &Builder::stats},
    {HAARNESS_OP_PROJECTIONS, &Builder::projections},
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
  const auto search =
      std::make_shared<const Search>(std::move(cascade), Size{shape.width, shape.height}, options);
  made.graph.export_value(add_detect(made.graph, made.graph.add_input(shape), search));
  for (const Array& image : images) made.frames.push_back({image});
  return made;
}

}  // namespace haarness
