// Each of an engine's ops: what decides its graph, how that is built, and how its result is read.
#include <algorithm>
#include <bit>

#include "api/engine_state.hpp"
#include "graph/stats.hpp"
#include "results/boxes.hpp"
#include "results/features.hpp"
#include "results/histogram.hpp"
#include "results/regions.hpp"

namespace haarness {
namespace {

int64_t word(double number) { return std::bit_cast<int64_t>(number); }
int64_t word(Size size) { return std::bit_cast<int64_t>(size); }

// An array with no elements reaches no backend, but its companions must still match it.
void check_empty(const View& array, const View& mask, const View& other) {
  check_arguments(std::array{Argument("the array", array)}, HAARNESS_HOST);
  if (mask && !mask.empty()) refuse("the array is empty, but the mask is not");
  if (other) check_shape({"the second array", other}, array.shape);
}

CallCache::Lease run_stats(EngineState& engine, const View& array, Size grid,
                           const StatsOptions& options) {
  const Argument arguments[] = {
      {"the array", array}, {"the mask", options.mask}, {"the second array", options.other}};
  const auto wanted = static_cast<uint32_t>(options.want);
  const CallKey key{"stats", {wanted, word(grid), word(options.low), word(options.high)}};
  return engine.run(key, arguments, [&](CallDraft& draft) {
    check_grid({array.shape.width, array.shape.height}, grid);
    const Reduction reduction{wanted,       grid,           options.low,
                              options.high, draft.ports[1], draft.ports[2]};
    draft.graph.export_value(add_stats(draft.graph, draft.ports[0], reduction));
  });
}

// `counts` is left out where they are to stay with the call.
CallCache::Lease run_histogram(EngineState& engine, const View& image, const MutableView& counts,
                               const HistogramOptions& options) {
  const Argument arguments[] = {
      {"the image", image}, {"the mask", options.mask}, {"the array of counts", counts}};
  const Range range = options.range.value_or(Range{});
  const CallKey key{"histogram",
                    {options.bins, options.range.has_value(), range.low, range.high,
                     options.channels, word(options.grid)},
                    std::as_bytes(options.regions)};
  return engine.run(key, arguments, [&](CallDraft& draft) {
    const BoundHistograms bound(draft.graph, draft.ports[0], draft.ports[1], options);
    if (counts) check_shape(arguments[2], bound.shape());
    if (counts && !bound.needs_folding()) draft.ports[2] = bound.counts();
    draft.reader = bound;
  });
}

std::vector<Histogram> empty_histograms(const View& image, const HistogramOptions& options) {
  return at_place("histogram", [&] {
    check_empty(image, options.mask, {});
    if (!options.regions.empty() || options.grid != Size{1, 1})
      refuse("an empty array has no regions");
    // The options are checked as they would be for a single pixel.
    Graph graph;
    const ValueId pixel = graph.add_input({image.shape.type, std::max(options.channels, 1), 1});
    const BoundHistograms bound(graph, pixel, HAARNESS_ABSENT, options);
    return std::vector(options.channels, Histogram{std::vector<int32_t>(options.bins),
                                                   range_of(options, image.shape.type)});
  });
}

template <class Areas>
std::vector<RegionStats> run_regions(EngineState& engine, const CallKey& key, const View& image,
                                     const Areas& areas) {
  const CallCache::Lease call = engine.run(
      key, std::array{Argument("the image", image)},
      [&](CallDraft& draft) { draft.reader = BoundRegions(draft.graph, draft.ports[0], areas); });
  return call->reader<BoundRegions>().read(call->values());
}

// An op from one image to another. `add(graph, image)` returns the result's value.
template <class Add>
void run_filter(EngineState& engine, const CallKey& key, const View& image,
                const MutableView& result, const Add& add) {
  const Argument arguments[] = {{"the image", image}, {"the result", result}};
  engine.run(key, arguments,
             [&](CallDraft& draft) { draft.ports[1] = add(draft.graph, draft.ports[0]); });
}

template <class T>
void append(std::vector<std::byte>& bytes, std::span<const T> items) {
  const std::span<const std::byte> more = std::as_bytes(items);
  bytes.insert(bytes.end(), more.begin(), more.end());
}

}  // namespace

void Engine::integral(const View& image, const Tables& tables) const {
  const Argument arguments[] = {{"the image", image},
                                {"the sum table", tables.sum},
                                {"the squares table", tables.squares},
                                {"the tilted table", tables.tilted}};
  state_->run({"integral"}, arguments, [&](CallDraft& draft) {
    const PerTable<bool> wanted = {bool(tables.sum), bool(tables.squares), bool(tables.tilted)};
    if (wanted == PerTable<bool>{}) refuse("no table is given");
    std::ranges::copy(add_integral(draft.graph, draft.ports[0], wanted), &draft.ports[1]);
    if (tables.sum.shape.type != HAARNESS_I64 && tables.tilted.shape.type != HAARNESS_I64) return;
    for (Graph::Value& value : std::span(draft.graph.values).subspan(1)) {
      if (value.shape.type == HAARNESS_I32) value.shape.type = HAARNESS_I64;
    }
  });
}

std::vector<RegionStats> Engine::regions(const View& image, std::span<const Region> regions) const {
  if (regions.empty()) return {};
  return run_regions(*state_, {"regions", {}, std::as_bytes(regions)}, image, regions);
}

std::vector<RegionStats> Engine::regions(const View& image, Size grid) const {
  return run_regions(*state_, {"regions", {word(grid)}}, image, grid);
}

void Engine::haar_features(const View& image, std::span<const HaarFeature> features,
                           std::span<const MutableView> responses) const {
  if (features.size() != responses.size()) {
    refuse("haar_features: there are {} features, but {} arrays for responses", features.size(),
           responses.size());
  }
  // Kept between calls, so that a repeated one allocates nothing.
  thread_local std::vector<Argument> arguments;
  thread_local std::vector<std::byte> list;
  arguments.assign(1, {"the image", image});
  list.clear();
  for (const MutableView& view : responses) arguments.emplace_back("an array of responses", view);
  for (const HaarFeature& feature : features) {
    const int64_t words[] = {word(feature.window),      feature.tilted,
                             feature.normalize,         feature.step,
                             std::ssize(feature.rects), std::ssize(feature.origins)};
    append<int64_t>(list, words);
    append<haarness_rect>(list, feature.rects);
    append<Point>(list, feature.origins);
  }
  state_->run({"haar_features", {}, list}, arguments, [&](CallDraft& draft) {
    for (size_t index = 0; const HaarFeature& feature : features) {
      draft.ports[++index] = add_haar_feature(draft.graph, draft.ports[0], feature);
    }
  });
}

void Engine::histogram(const View& image, const MutableView& counts,
                       const HistogramOptions& options) const {
  if (!counts) refuse("histogram: the array of counts is missing");
  if (image && image.empty()) {
    const std::vector<int32_t> zeros(empty_histograms(image, options).size() * options.bins);
    copy({zeros.data(), options.bins, options.channels}, counts);
    return;
  }
  const auto call = run_histogram(*state_, image, counts, options);
  const auto& bound = call->reader<BoundHistograms>();
  if (!bound.needs_folding()) return;
  const Array staging = is_on_device(counts.buffer) ? Array(counts.shape) : Array();
  const Plane<int32_t> rows(counts.shape,
                            is_on_device(counts.buffer) ? staging.buffer() : counts.buffer);
  for (int row = 0; row < rows.height; ++row) {
    bound.write_row(call->values()[bound.counts()].array, row, rows[row]);
  }
  if (is_on_device(counts.buffer)) state_->copy({counts.shape, staging.buffer()}, counts.buffer);
}

std::vector<Histogram> Engine::histograms(const View& image,
                                          const HistogramOptions& options) const {
  if (image && image.empty()) return empty_histograms(image, options);
  const auto call = run_histogram(*state_, image, {}, options);
  const auto& bound = call->reader<BoundHistograms>();
  return bound.read(call->values()[bound.counts()].array);
}

Stats Engine::stats(const View& array, const StatsOptions& options) const {
  if (array && array.empty()) {
    at_place("stats", [&] { check_empty(array, options.mask, options.other); });
    return empty_stats(array.shape.type);
  }
  const auto call = run_stats(*state_, array, {1, 1}, options);
  return read_stats(call->values().back().array, array.shape, options.want);
}

std::vector<Stats> Engine::grid_stats(const View& image, Size grid,
                                      const StatsOptions& options) const {
  const auto call = run_stats(*state_, image, grid, options);
  return read_cells(call->values().back().array, image.shape, options.want);
}

void Engine::projections(const View& image, const MutableView& row_sums,
                         const MutableView& column_sums) const {
  const Argument arguments[] = {{"the image", image},
                                {"the array of row sums", row_sums},
                                {"the array of column sums", column_sums}};
  state_->run({"projections"}, arguments, [&](CallDraft& draft) {
    if (!row_sums && !column_sums) refuse("no array for sums is given");
    std::ranges::copy(
        add_projections(draft.graph, draft.ports[0], bool(row_sums), bool(column_sums)),
        &draft.ports[1]);
  });
}

void Engine::equalize(const View& image, const MutableView& result) const {
  run_filter(*state_, {"equalize"}, image, result, add_equalize);
}

void Engine::clahe(const View& image, const MutableView& result, double clip_limit,
                   Size grid) const {
  run_filter(
      *state_, {"clahe", {word(clip_limit), word(grid)}}, image, result,
      [&](Graph& graph, ValueId input) { return add_clahe(graph, input, clip_limit, grid); });
}

void Engine::resize(const View& image, const MutableView& result) const {
  run_filter(*state_, {"resize"}, image, result, [&](Graph& graph, ValueId input) {
    return add_resize(graph, input, {result.shape.width, result.shape.height});
  });
}

std::vector<Box> Engine::detect(const View& image, const std::shared_ptr<const Cascade>& cascade,
                                const DetectOptions& options) const {
  // A call keeps its cascade alive, so no other can have that address.
  const CallKey key{"detect",
                    {reinterpret_cast<intptr_t>(cascade.get()), word(options.scale_factor),
                     options.min_neighbors, word(options.min_size), word(options.max_size)}};
  const auto call =
      state_->run(key, std::array{Argument("the image", image)}, [&](CallDraft& draft) {
        draft.reader = BoundDetector(draft.graph, draft.ports[0], cascade, options);
      });
  return call->reader<BoundDetector>().read(call->values(),
                                            {image.shape.width, image.shape.height});
}

}  // namespace haarness
