// The stages that turn an image into another.
#include <haarness/sdk/picture.hpp>

#include <algorithm>
#include <cmath>

#include "graph/ops.hpp"
#include "stages/stage.hpp"

namespace haarness {
namespace {

int scale_side(int side, double factor) {
  return static_cast<int>(std::clamp(std::nearbyint(side * factor), 1.0, 1e9));
}

Size resized(const Options& options, Size input) {
  if (options.has("size")) return options.get<Size>("size");
  if (options.has("scale")) {
    const double scale = options.get<double>("scale");
    return {scale_side(input.width, scale), scale_side(input.height, scale)};
  }
  Size size{options.has("width") ? options.get<int>("width") : 0,
            options.has("height") ? options.get<int>("height") : 0};
  if (size.width == 0) size.width = scale_side(input.width, 1.0 * size.height / input.height);
  if (size.height == 0) size.height = scale_side(input.height, 1.0 * size.width / input.width);
  return size;
}

Stage configure_resize(const Options& options) {
  const bool has_side = options.has("width") || options.has("height");
  if (int{options.has("size")} + int{options.has("scale")} + int{has_side} != 1) {
    refuse(options.place("scale"), "give exactly one of size, scale, or width and/or height");
  }
  return {[options](const Site& site) {
    const Size size = resized(options, size_of(site.graph, site.image));
    if (const auto reason = sdk::size_objection(size.width, size.height)) {
      refuse(options.place("scale"), *reason);
    }
    return Binding{{add_resize(site.graph, site.image, size)}};
  }};
}

Stage configure_clahe(const Options& options) {
  return {[limit = options.get<double>("clip_limit"),
           grid = options.get<Size>("grid")](const Site& site) {
    return Binding{{add_clahe(site.graph, site.image, limit, grid)}};
  }};
}

Option side_option(const char* name, Option::Type type, const char* help) {
  return {.name = name, .type = type, .help = help, .minimum = 1, .maximum = HAARNESS_MAX_SIDE};
}

}  // namespace

StageType gray_stage() {
  return {
      "gray",
      "Passes its image on, so that it can be saved.",
      Yield::image,
      {},
      [](const Options&) { return Stage{[](const Site& site) { return Binding{{site.image}}; }}; }};
}

StageType equalize_stage() {
  return {"equalize",
          "Flattens the image's histogram, as OpenCV's equalizeHist does.",
          Yield::image,
          {},
          [](const Options&) {
            return Stage{
                [](const Site& site) { return Binding{{add_equalize(site.graph, site.image)}}; }};
          }};
}

StageType clahe_stage() {
  return {"clahe",
          "Equalizes the image tile by tile, with a limit on contrast, as OpenCV's CLAHE does.",
          Yield::image,
          {{.name = "clip_limit",
            .type = Option::Type::number,
            .help = "The most that a level may count, as a multiple of the mean; 0 is no limit.",
            .fallback = "40",
            .maximum = 1'000'000},
           {.name = "grid",
            .type = Option::Type::size,
            .help = "The number of tiles across and down.",
            .fallback = "8",
            .minimum = 1,
            .maximum = 256}},
          configure_clahe};
}

StageType resize_stage() {
  return {
      "resize",
      "Resizes the image, as OpenCV's INTER_LINEAR_EXACT does.",
      Yield::image,
      {side_option("size", Option::Type::size, "The new size."),
       side_option("width", Option::Type::integer, "The new width. Alone, it keeps the shape."),
       side_option("height", Option::Type::integer, "The new height. Alone, it keeps the shape."),
       {.name = "scale",
        .type = Option::Type::real,
        .help = "The factor for both sides, which are then rounded.",
        .maximum = 100}},
      configure_resize};
}

}  // namespace haarness
