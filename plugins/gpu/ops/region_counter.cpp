#include "ops/region_counter.hpp"

namespace haarness::gpu {
namespace {

Bins bins_of(const haarness_histogram_params& params) {
  // bins / span by long division, 32 bits at a time, with the last digit rounded up.
  const auto span = static_cast<u64>(params.span);
  const u64 first = params.bins % span << 32U;
  const u64 fraction = (first / span << 32U) + divide_up(first % span << 32U, span);
  return {.low = static_cast<u32>(params.low),
          .last = static_cast<u32>(std::min(params.span - 1, INT32_MAX - params.low)),
          .integer = static_cast<u32>(params.bins / span),
          .fraction_high = static_cast<u32>(fraction >> 32U),
          .fraction_low = static_cast<u32>(fraction),
          .bins = params.bins,
          .channels = params.channels};
}

}  // namespace

RegionCounter::RegionCounter(const sdk::Node& node, const haarness_histogram_params& params,
                             Uploader& upload)
    : program_(program_for("region_histogram", node)),
      element_bytes_(sdk::element_bytes(node.input_shape().type)),
      region_count_(params.region_count),
      bins_(bins_of(params)),
      device_bins_(upload(std::span(&bins_, 1))) {
  std::vector<Area> areas;
  size_t runs = 1;
  for (const auto& [x, y, width, height] : std::span(params.regions, region_count_)) {
    areas.push_back({x * params.channels, y, width * params.channels, height});
    runs = std::max(runs, runs_for(areas.back().width, height, element_bytes_));
  }
  regions_ = upload(areas);
  const haarness_shape& image = node.input_shape();
  arguments_.whole =
      region_count_ == 1 && areas[0].width == image.width && areas[0].height == image.height;

  // Drivers keep a little local memory for themselves.
  constexpr size_t reserved_bytes = 1024;
  const Traits& traits = upload.traits();
  const size_t table_bytes =
      std::min(traits.local_bytes, traits.unit_local_bytes / 3) - reserved_bytes;
  const int counters = params.bins * params.channels;
  arguments_.slices = divide_up(counters, static_cast<int>(table_bytes / sizeof(u32)));
  arguments_.slice_counters = divide_up(counters, arguments_.slices);

  // Each part adds a whole table to the result, so it must have a few runs for each thread. A lone
  // part saves the launch that clears the result.
  const size_t most_parts = groups_for(runs) <= 4 ? 1 : groups_for(runs / 2);
  const size_t groups = resident_groups(traits) * 3 / 4;
  arguments_.parts = static_cast<int>(
      std::clamp<size_t>(groups / (region_count_ * arguments_.slices), 1, most_parts));
}

void RegionCounter::record(const View& image, const View& mask, const View& counts,
                           std::vector<Launch>& launches) const {
  RegionArguments a = arguments_;
  a.image = image.rows;
  a.mask = mask.rows;
  a.counts = counts.rows;
  if (a.whole) join_rows({{&a.image, element_bytes_}, {&a.mask, 1}});
  if (a.parts > 1) {
    const size_t groups = groups_for(static_cast<size_t>(a.counts.width) * a.counts.height);
    launches.push_back({"clear", "clear_counts", groups, {counts.memory}, bytes_of(a.counts)});
  }
  launches.push_back({program_.c_str(),
                      "count_regions",
                      region_count_ * a.slices * a.parts,
                      {image.memory, mask.memory, regions_.get(), counts.memory},
                      bytes_of(a),
                      {std::as_bytes(std::span(&bins_, 1)), device_bins_.get()},
                      sizeof(u32) * a.slice_counters});
  launches.back().starts_early = a.parts > 1;
}

}  // namespace haarness::gpu
