#include "graph/ops.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/error.hpp"
#include "core/rect.hpp"

namespace haarness {
namespace {

constexpr int64_t most_int32 = std::numeric_limits<int32_t>::max();

Shape shape_of(const Graph& graph, ValueId value, std::initializer_list<haarness_type> types) {
  const Shape shape = graph.values.at(value).shape;
  if (std::ranges::count(types, shape.type) == 0) {
    std::vector<const char*> names;
    for (const haarness_type type : types) names.push_back(type_name(type));
    refuse("the input is {}; it must be {}", type_name(shape.type), fmt::join(names, " or "));
  }
  return shape;
}

Shape numbers_shape(const Graph& graph, ValueId value) {
  return shape_of(graph, value, {HAARNESS_U8, HAARNESS_U16, HAARNESS_I32, HAARNESS_F32});
}

haarness_type sum_type(const Shape& shape) {
  return shape.type == HAARNESS_F32 || shape.type == HAARNESS_F64 ? HAARNESS_F64 : HAARNESS_I64;
}

void check_companion(const Graph& graph, ValueId value, const char* name, const Shape& wanted) {
  if (value == HAARNESS_ABSENT || graph.values.at(value).shape == wanted) return;
  const Shape shape = graph.values[value].shape;
  refuse("the {} is {}x{} of {}; it must be {}x{} of {}", name, shape.width, shape.height,
         type_name(shape.type), wanted.width, wanted.height, type_name(wanted.type));
}

void check_region(const Region& region, Size image, const char* name) {
  if (!lies_inside({region.x, region.y, region.width, region.height, 1}, false, image)) {
    refuse("the {} [{}, {}, {}, {}] does not lie inside the {}x{} image", name, region.x, region.y,
           region.width, region.height, image.width, image.height);
  }
}

// An op's parameters, with the list that they point to.
template <class Params, class Item>
std::shared_ptr<const void> with_list(const Params& params, std::vector<Item> list) {
  // Moving a vector leaves its items where they are.
  const auto both = std::make_shared<std::pair<Params, std::vector<Item>>>(params, std::move(list));
  return {both, &both->first};
}

// The nearest values of the type that include the same elements.
std::pair<double, double> narrow_range(haarness_type type, double low, double high) {
  if (std::isnan(low) || std::isnan(high)) refuse("a range cannot end at NaN");
  if (type == HAARNESS_F32) {
    const auto least = static_cast<float>(low);
    const auto most = static_cast<float>(high);
    return {least < low ? std::nextafter(least, INFINITY) : least,
            most > high ? std::nextafter(most, -INFINITY) : most};
  }
  const double most = type == HAARNESS_U8 ? 255 : type == HAARNESS_U16 ? 65535 : most_int32;
  low = std::max<double>(std::ceil(low), type == HAARNESS_I32 ? -most_int32 - 1 : 0);
  high = std::min(std::floor(high), most);
  return low <= high ? std::pair(low, high) : std::pair(1.0, 0.0);
}

}  // namespace

void check_grid(Size image, Size grid) {
  if (grid.width < 1 || grid.height < 1 || grid.width > image.width || grid.height > image.height) {
    refuse("the grid is {}x{}; each cell needs at least one pixel of the {}x{} image", grid.width,
           grid.height, image.width, image.height);
  }
  if (int64_t{grid.width} * grid.height > max_cells) {
    refuse("the grid is {}x{}; it may have at most {} cells", grid.width, grid.height, max_cells);
  }
}

PerTable<ValueId> add_integral(Graph& graph, ValueId image, const PerTable<bool>& wanted) {
  const Shape shape = shape_of(graph, image, {HAARNESS_U8, HAARNESS_U16, HAARNESS_F32});
  if (std::max(shape.width, shape.height) == most_int32) refuse("the image is too large");
  const bool fits_i32 = shape.type == HAARNESS_U8 && 255 * sdk::element_count(shape) <= most_int32;
  std::vector<std::optional<Shape>> tables(HAARNESS_TABLE_COUNT);
  for (int table = 0; table < HAARNESS_TABLE_COUNT; ++table) {
    const bool narrow = fits_i32 && table != HAARNESS_TABLE_SQUARES;
    if (wanted[table]) {
      tables[table] = {narrow ? HAARNESS_I32 : sum_type(shape), shape.width + 1, shape.height + 1};
    }
  }
  const std::vector<ValueId> ids = graph.add_node(HAARNESS_OP_INTEGRAL, nullptr, {image}, tables);
  return {ids[0], ids[1], ids[2]};
}

ValueId add_box_sums(Graph& graph, ValueId table, std::vector<Region> regions) {
  const Shape shape = shape_of(graph, table, {HAARNESS_I32, HAARNESS_I64, HAARNESS_F64});
  for (const Region& region : regions) {
    check_region(region, {shape.width - 1, shape.height - 1}, "rectangle");
  }
  const haarness_box_sums_params params{sizeof params, regions.data(),
                                        static_cast<int32_t>(regions.size())};
  return graph.add_node(HAARNESS_OP_BOX_SUMS, with_list(params, std::move(regions)), {table},
                        {Shape{sum_type(shape), params.region_count, 1}})[0];
}

ValueId add_feature(Graph& graph, const PerTable<ValueId>& tables, const Feature& feature) {
  const ValueId table = tables[feature.tilted ? HAARNESS_TABLE_TILTED : HAARNESS_TABLE_SUM];
  const Shape shape = shape_of(graph, table, {HAARNESS_I32, HAARNESS_I64, HAARNESS_F64});
  const Size image{shape.width - 1, shape.height - 1};
  const auto [width, height] = feature.window;
  check_region({0, 0, width, height}, image, "window");
  for (const auto& [x, y] : feature.origins) check_region({x, y, width, height}, image, "window");
  if (feature.step < 1) refuse("step is {}; it must be at least 1", feature.step);
  if (feature.rects.empty() || feature.rects.size() > HAARNESS_MAX_FEATURE_RECTS) {
    refuse("the feature has {} rectangles; it must have 1 to {}", feature.rects.size(),
           int{HAARNESS_MAX_FEATURE_RECTS});
  }
  for (const haarness_rect& rect : feature.rects) check_rect(rect, feature.tilted, feature.window);

  std::vector<std::array<int32_t, 2>> origins = feature.origins;
  haarness_feature_params params{.size = sizeof params,
                                 .window_width = width,
                                 .window_height = height,
                                 .tilted = feature.tilted ? 1 : 0,
                                 .rect_count = static_cast<int32_t>(feature.rects.size()),
                                 .rects = {},
                                 .step = feature.step,
                                 .origins = origins.empty() ? nullptr : origins[0].data()};
  std::ranges::copy(feature.rects, params.rects);
  const Shape responses = origins.empty()
                              ? Shape{HAARNESS_F64, (image.width - width) / feature.step + 1,
                                      (image.height - height) / feature.step + 1}
                              : Shape{HAARNESS_F64, static_cast<int32_t>(origins.size()), 1};
  const auto to_normalize = [&](int kind) {
    return feature.normalize ? tables[kind] : HAARNESS_ABSENT;
  };
  return graph.add_node(
      HAARNESS_OP_FEATURE, with_list(params, std::move(origins)),
      {table, to_normalize(HAARNESS_TABLE_SUM), to_normalize(HAARNESS_TABLE_SQUARES)},
      {responses})[0];
}

ValueId add_histogram(Graph& graph, ValueId image, const Binning& binning) {
  const Shape shape = shape_of(graph, image, {HAARNESS_U8, HAARNESS_U16, HAARNESS_I32});
  if (binning.bins < 2 || binning.bins > 65536) {
    refuse("bins is {}; it must be 2 to 65536", binning.bins);
  }
  if (binning.low >= binning.high || binning.low < -most_int32 - 1 ||
      binning.high > most_int32 + 1) {
    refuse("the range is [{}, {}); it must rise, and lie within 32-bit integers", binning.low,
           binning.high);
  }
  if (binning.channels < 1 || binning.channels > 4 || shape.width % binning.channels != 0) {
    refuse("a row of {} elements cannot have {} channels", shape.width, binning.channels);
  }
  const Size pixels{shape.width / binning.channels, shape.height};
  check_companion(graph, binning.mask, "mask", {HAARNESS_U8, pixels.width, pixels.height});
  std::vector<Region> regions = binning.regions;
  if (regions.empty()) regions.push_back({0, 0, pixels.width, pixels.height});
  int64_t covered = 0;
  for (const Region& region : regions) {
    check_region(region, pixels, "region");
    covered += int64_t{region.width} * region.height * binning.channels;
  }
  // A GPU counts them in one launch, which must stay short.
  if (covered > most_int32) refuse("the regions must cover fewer than 2^31 elements in all");

  const bool levels = shape.type == HAARNESS_U8;
  const haarness_histogram_params params{.size = sizeof params,
                                         .bins = levels ? 256 : binning.bins,
                                         .low = levels ? 0 : binning.low,
                                         .span = levels ? 256 : binning.high - binning.low,
                                         .channels = binning.channels,
                                         .region_count = static_cast<int32_t>(regions.size()),
                                         .regions = regions.data()};
  if (std::ssize(regions) * params.channels * params.bins > max_histogram_counts) {
    refuse("{} histograms of {} bins are too many; together they may have at most {} bins",
           regions.size() * params.channels, params.bins, max_histogram_counts);
  }
  const Shape counts{HAARNESS_I32, params.bins, params.region_count * params.channels};
  return graph.add_node(HAARNESS_OP_HISTOGRAM, with_list(params, std::move(regions)),
                        {image, binning.mask}, {counts})[0];
}

ValueId add_equalize(Graph& graph, ValueId image) {
  const Shape shape = shape_of(graph, image, {HAARNESS_U8});
  return graph.add_node(HAARNESS_OP_EQUALIZE, nullptr, {image}, {shape})[0];
}

ValueId add_clahe(Graph& graph, ValueId image, double clip_limit, Size grid) {
  const Shape shape = shape_of(graph, image, {HAARNESS_U8});
  if (!lies_inside({0, 0, grid.width, grid.height, 1}, false, {256, 256})) {
    refuse("the grid is {}x{}; each side must be 1 to 256", grid.width, grid.height);
  }
  if (!std::isgreaterequal(clip_limit, 0)) {
    refuse("clip_limit is {}; it must be 0 or more", clip_limit);
  }
  // Unless the grid divides both sides, OpenCV extends both.
  const int extra = shape.width % grid.width == 0 && shape.height % grid.height == 0 ? 0 : 1;
  const int64_t tile_width = int64_t{shape.width} / grid.width + extra;
  const int64_t tile_height = int64_t{shape.height} / grid.height + extra;
  if (tile_width * grid.width * tile_height * grid.height > most_int32) {
    refuse("the image is too large");
  }
  const auto area = static_cast<double>(tile_width * tile_height);
  const double clip = clip_limit > 0 ? std::clamp(clip_limit * area / 256, 1.0, area) : 0;
  const haarness_clahe_params params{sizeof params,
                                     grid.width,
                                     grid.height,
                                     static_cast<int32_t>(tile_width),
                                     static_cast<int32_t>(tile_height),
                                     static_cast<int32_t>(clip)};
  return graph.add_node(HAARNESS_OP_CLAHE, std::make_shared<haarness_clahe_params>(params), {image},
                        {shape})[0];
}

ValueId add_stats(Graph& graph, ValueId image, const Reduction& reduction) {
  const Shape shape = numbers_shape(graph, image);
  const auto [columns, rows] = reduction.grid;
  check_grid({shape.width, shape.height}, reduction.grid);
  check_companion(graph, reduction.mask, "mask", {HAARNESS_U8, shape.width, shape.height});
  const bool paired = (reduction.wanted & (HAARNESS_WANT_DOT | HAARNESS_WANT_DIFFERENCE)) != 0;
  if (paired && reduction.other == HAARNESS_ABSENT) refuse("it needs a second array");
  const ValueId other = paired ? reduction.other : HAARNESS_ABSENT;
  check_companion(graph, other, "second array", shape);

  const auto [low, high] = narrow_range(shape.type, reduction.low, reduction.high);
  const haarness_stats_params params{sizeof params, reduction.wanted, columns, rows, low, high};
  return graph.add_node(HAARNESS_OP_STATS, std::make_shared<haarness_stats_params>(params),
                        {image, reduction.mask, other},
                        {Shape{sum_type(shape), HAARNESS_STAT_COUNT, columns * rows}})[0];
}

std::array<ValueId, 2> add_projections(Graph& graph, ValueId image, bool rows, bool columns) {
  const Shape shape = numbers_shape(graph, image);
  std::vector<std::optional<Shape>> sums(2);
  if (rows) sums[0] = {sum_type(shape), shape.height, 1};
  if (columns) sums[1] = {sum_type(shape), shape.width, 1};
  const std::vector<ValueId> ids = graph.add_node(HAARNESS_OP_PROJECTIONS, nullptr, {image}, sums);
  return {ids[0], ids[1]};
}

ValueId add_resize(Graph& graph, ValueId image, Size size) {
  const Shape resized{shape_of(graph, image, {HAARNESS_U8}).type, size.width, size.height};
  return graph.add_node(HAARNESS_OP_RESIZE, nullptr, {image}, {resized})[0];
}

ValueId add_detect(Graph& graph, ValueId image, const std::shared_ptr<const Search>& search) {
  shape_of(graph, image, {HAARNESS_U8});
  const std::shared_ptr<const void> params(search, &search->params());
  return graph.add_node(HAARNESS_OP_DETECT, params, {image}, {Shape{HAARNESS_LIST, 0, 0}})[0];
}

}  // namespace haarness
