#include "ops/region_counter.hpp"

namespace haarness::gpu {
namespace {

// It counts the part of each tile that lies inside the image.
RegionCounter tile_counter(const sdk::Node& node, Uploader& upload) {
  const auto& params = node.params<haarness_clahe_params>();
  std::vector<haarness_region> tiles;
  for (int tile = 0; tile < params.columns * params.rows; ++tile) {
    const int x = tile % params.columns * params.tile_width;
    const int y = tile / params.columns * params.tile_height;
    const int width = std::min(node.input_shape().width - x, params.tile_width);
    const int height = std::min(node.input_shape().height - y, params.tile_height);
    tiles.push_back(width > 0 && height > 0 ? haarness_region{x, y, width, height}
                                            : haarness_region{});
  }
  return {node,
          {.size = sizeof(haarness_histogram_params),
           .bins = gray_levels,
           .low = 0,
           .span = gray_levels,
           .channels = 1,
           .region_count = params.columns * params.rows,
           .regions = tiles.data()},
          upload};
}

class Clahe : public Op {
 public:
  Clahe(const sdk::Node& node, Uploader& upload)
      : input_(node.input()),
        output_(node.output()),
        params_(node.params<haarness_clahe_params>()),
        tiles_(params_.columns * params_.rows),
        counter_(tile_counter(node, upload)) {}

  ScratchBytes scratch_bytes() const override { return {table_bytes * tiles_}; }

  void record(const Bindings& bindings, std::vector<Launch>& launches) const override {
    const View& image = bindings.values[input_];
    const View& result = bindings.values[output_];
    const View tables{bindings.scratch[0], {0, table_bytes, gray_levels, tiles_}};
    counter_.record(image, optional_view(bindings, HAARNESS_ABSENT), tables, launches);

    const auto arguments = bytes_of(ClaheArguments{
        .image = image.rows,
        .result = result.rows,
        .columns = params_.columns,
        .rows = params_.rows,
        .tile_width = params_.tile_width,
        .tile_height = params_.tile_height,
        .clip = static_cast<u32>(params_.clip),
        .scale = 255.F / static_cast<float>(params_.tile_width * params_.tile_height),
        .per_column = 1.F / static_cast<float>(params_.tile_width),
        .per_row = 1.F / static_cast<float>(params_.tile_height)});
    launches.push_back({"clahe",
                        "level_tiles",
                        static_cast<size_t>(tiles_),
                        {image.memory, tables.memory},
                        arguments});
    launches.back().starts_early = true;
    const size_t blocks = divide_up<size_t>(image.rows.width, blend_columns) *
                          divide_up<size_t>(image.rows.height, blend_rows);
    launches.push_back({"clahe",
                        "blend_tiles",
                        groups_for(blocks),
                        {image.memory, tables.memory, result.memory},
                        arguments});
    launches.back().starts_early = true;
  }

 private:
  static constexpr size_t table_bytes = gray_levels * sizeof(u32);

  int input_;
  int output_;
  haarness_clahe_params params_;
  int tiles_;
  RegionCounter counter_;
};

}  // namespace

const OpKind clahe_op{HAARNESS_OP_CLAHE, 3e-11, make_op<Clahe>};

}  // namespace haarness::gpu
