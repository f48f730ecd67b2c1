#include "ops/resize.hpp"

#include <haarness/sdk/resize_taps.hpp>

namespace haarness::gpu {

Resizer::Resizer(const haarness_shape& image, std::span<const Target> targets, Uploader& upload) {
  std::vector<sdk::Tap> taps;
  static_assert(sizeof(sdk::Tap) == sizeof(Tap));
  const auto add_taps = [&](int from, int to) {
    for (int i = 0; i < to; ++i) taps.push_back(sdk::resize_tap(i, from, to));
    return static_cast<int>(taps.size()) - to;
  };
  std::vector<ResizeTile> tiles;
  for (const Target& target : targets) {
    const int column_taps = add_taps(image.width, target.width);
    const int row_taps = add_taps(image.height, target.height);
    for (int y = 0; y < target.height; y += resize_tile_rows) {
      for (int x = 0; x < target.width; x += resize_tile_columns) {
        tiles.push_back({target.offset_bytes, target.strip_bytes, x, y,
                         std::min<int>(target.width - x, resize_tile_columns),
                         std::min<int>(target.height - y, resize_tile_rows), column_taps + x,
                         row_taps + y});
      }
    }
  }
  tile_count_ = tiles.size();
  tiles_ = upload(tiles);
  taps_ = upload(taps);
}

Launch Resizer::launch(const View& image, const View& result) const {
  return {"resize",
          "resize",
          tile_count_,
          {image.memory, tiles_.get(), taps_.get(), result.memory},
          bytes_of(Transform{image.rows, result.rows})};
}

namespace {

class Resize : public Op {
 public:
  Resize(const sdk::Node& node, Uploader& upload)
      : input_(node.input()),
        output_(node.output()),
        resizer_(node.input_shape(),
                 std::array{Resizer::Target{node.output_shape().width, node.output_shape().height}},
                 upload) {}

  void record(const Bindings& bindings, std::vector<Launch>& launches) const override {
    launches.push_back(resizer_.launch(bindings.values[input_], bindings.values[output_]));
  }

 private:
  int input_;
  int output_;
  Resizer resizer_;
};

}  // namespace

const OpKind resize_op{HAARNESS_OP_RESIZE, 1e-11, make_op<Resize>};

}  // namespace haarness::gpu
