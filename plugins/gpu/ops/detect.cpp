// Resizes the image to every level, searches the levels tile by tile, and applies rule 7.
#include <cmath>
#include <limits>

#include "detect/encoding.hpp"
#include "detect/geometry.hpp"
#include "op.hpp"
#include "ops/resize.hpp"

namespace haarness::gpu {
namespace {

constexpr size_t max_global_tables_bytes = size_t{64} << 20;

// Rule 8 keeps a window where area * norm < 0.1 in f64.
float least_refused_norm(const haarness_cascade& cascade) {
  const double area = (cascade.window_width - 2) * (cascade.window_height - 2);
  float norm = std::nextafter(static_cast<float>(0.1 / area), 0.F);
  while (area * norm < 0.1) norm = std::nextafter(norm, 1.F);
  return norm;
}

class Detect : public Op {
 public:
  Detect(const sdk::Node& node, Uploader& upload)
      : Detect(node, *node.params<haarness_detect_params>().cascade, upload) {}

  ScratchBytes scratch_bytes() const override {
    return {pyramid_bytes_, bitmap_words_ * sizeof(u32),
            launch_tiles_ * arguments_.group_table_words * sizeof(u32)};
  }

  void record(const Bindings& bindings, std::vector<Launch>& launches) const override {
    const auto [pyramid, bitmap, tables] = bindings.scratch;
    const View& hits = bindings.values[output_];
    DetectArguments arguments = arguments_;
    arguments.capacity = hits.rows.width;
    launches.push_back({"hits", "clear_hits", 1, {hits.memory}, bytes_of(arguments)});
    if (!resizer_) return;

    launches.push_back(
        resizer_->launch(bindings.values[input_], {pyramid, {0, strip_pixels, 0, 0}}));
    for (size_t first = 0; first < tile_count_; first += launch_tiles_) {
      arguments.first_tile = static_cast<int>(first);
      launches.push_back({program_,
                          "search_tiles",
                          std::min(launch_tiles_, tile_count_ - first),
                          {pyramid, tiles_.get(), levels_.get(), stages_.get(), splits_.get(),
                           chunks_.get(), tables, bitmap, hits.memory},
                          bytes_of(arguments),
                          {std::as_bytes(std::span(constants_->layouts)), device_constants_.get()},
                          tiling_.local_bytes});
    }
    launches.push_back({"hits",
                        "mark_skipped",
                        divide_up<size_t>(arguments.capacity, group_size),
                        {levels_.get(), bitmap, hits.memory},
                        bytes_of(arguments)});
  }

 private:
  Detect(const sdk::Node& node, const haarness_cascade& cascade, Uploader& upload)
      : input_(node.input()),
        output_(node.output()),
        tiling_(choose_tiling(cascade, upload.traits())) {
    const auto levels = sdk::levels_of(node.params<haarness_detect_params>());
    if (levels.empty()) return;
    cut_levels(node.input_shape(), levels, cascade, upload);
    upload_cascade(cascade, upload);

    const auto& [one, two] = tiling_.steps;
    const double tile_splits =
        std::max(one.tile_rows(), two.tile_rows()) * warp_size * double(cascade.split_count);
    launch_tiles_ = upload.traits().compute_units * std::ceil(max_unit_splits / tile_splits);
    if (!tiling_.local_tables) {
      const size_t bytes = std::max(one.tables_bytes(), two.tables_bytes());
      arguments_.group_table_words = static_cast<int>(bytes / sizeof(u32));
      launch_tiles_ = std::min(launch_tiles_, max_global_tables_bytes / bytes);
    }
    launch_tiles_ = std::min(launch_tiles_, tile_count_);
  }

  void cut_levels(const haarness_shape& image, std::span<const haarness_level> levels,
                  const haarness_cascade& cascade, Uploader& upload) {
    std::vector<Resizer::Target> pyramid;
    u64 offset = 0;
    std::vector<BitmapLevel> bitmap;
    std::vector<Tile> tiles;
    for (const haarness_level& level : levels) {
      const u64 strip_bytes = u64(level.height) * strip_pixels;
      const int across = divide_up(level.columns, warp_size);
      const int down = divide_up(level.rows, tiling_.steps[level.step - 1].tile_rows());
      for (int64_t i = 0; i < down; ++i) {
        const int row = i * level.rows / down;
        const int rows = (i + 1) * level.rows / down - row;
        for (int column = 0; column < level.columns; column += warp_size) {
          const u64 first =
              (column / strip_pixels * strip_bytes + u64(row) * strip_pixels) * level.step;
          tiles.push_back({offset + first, strip_bytes, static_cast<int>(pyramid.size()),
                           level.step, column, row,
                           std::min<int>(level.columns - column, warp_size), rows});
        }
      }
      pyramid.push_back({level.width, level.height, offset, strip_bytes});
      bitmap.push_back({static_cast<u32>(bitmap_words_), across, level.step});
      // The last tile of a row reads its full width, and ignores what lies past the level.
      const size_t read = size_t(across) * warp_size * level.step + cascade.window_width;
      const size_t strips = divide_up(level.width, strip_pixels);
      const size_t reach = std::max(strips, divide_up(read, strip_pixels));
      pyramid_bytes_ = std::max(pyramid_bytes_, offset + reach * strip_bytes);
      offset += strips * strip_bytes;
      bitmap_words_ += size_t(across) * level.rows;
    }
    // The tiles of the small levels take longest, so they start first.
    std::ranges::reverse(tiles);
    tile_count_ = tiles.size();
    tiles_ = upload(tiles);
    levels_ = upload(bitmap);
    resizer_.emplace(image, pyramid, upload);
  }

  void upload_cascade(const haarness_cascade& cascade, Uploader& upload) {
    Encoding encoding = encode(cascade, tiling_);
    stages_ = upload(encoding.stages);
    splits_ = upload(encoding.splits);
    chunks_ = upload(encoding.chunks);
    constants_ = std::move(encoding.constants);
    device_constants_ = upload(constants_->layouts);
    arguments_.window_width = cascade.window_width;
    arguments_.window_height = cascade.window_height;
    arguments_.refused_norm = least_refused_norm(cascade);
    arguments_.tilted = (cascade.facts & HAARNESS_HAS_TILTED) != 0;
    arguments_.stage_count = cascade.stage_count;
    arguments_.chunked_stages = encoding.chunked_stages;
    if (cascade.kind == HAARNESS_HAAR) {
      program_ = tiling_.local_tables ? "haar" : "large_haar";
    } else {
      program_ = tiling_.local_tables ? "lbp" : "large_lbp";
    }
  }

  int input_;
  int output_;
  Tiling tiling_;
  const char* program_ = nullptr;
  DetectArguments arguments_{};
  size_t pyramid_bytes_ = 0;
  size_t bitmap_words_ = 0;
  size_t tile_count_ = 0;
  size_t launch_tiles_ = 0;
  std::optional<Resizer> resizer_;  // absent where there are no levels
  Memory tiles_, levels_, stages_, splits_, chunks_, device_constants_;
  std::unique_ptr<DetectConstants> constants_;
};

// Whether a number is so near 0 that it, or a feature's value made from it, could be denormal.
bool has_tiny_numbers(const haarness_cascade& cascade) {
  const auto tiny = [](float number) { return number != 0 && std::abs(number) < 1e-20F; };
  const auto has_tiny = [&](const haarness_split& split) {
    return tiny(split.threshold) ||
           std::ranges::any_of(sdk::rects_of(split), tiny, &haarness_rect::weight);
  };
  return std::any_of(cascade.leaves, cascade.leaves + cascade.leaf_count, tiny) ||
         std::ranges::any_of(sdk::stages_of(cascade), tiny, &haarness_stage::threshold) ||
         std::any_of(cascade.splits, cascade.splits + cascade.split_count, has_tiny);
}

std::optional<std::string> declines(const sdk::Node& node, const Traits& traits) {
  if (sdk::work_items(node) > std::numeric_limits<int32_t>::max()) {
    return "the search has 2^31 windows or more; raise scale_factor or min_size";
  }
  if (!traits.keeps_denormals && has_tiny_numbers(*node.params<haarness_detect_params>().cascade)) {
    return traits.description + " rounds the cascade's smallest numbers to 0";
  }
  return needs_f64(node, traits);
}

}  // namespace

const OpKind detect_op{HAARNESS_OP_DETECT, 4e-10, make_op<Detect>, declines};

}  // namespace haarness::gpu
