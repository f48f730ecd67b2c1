#include "io/stills.hpp"

#include <algorithm>

#include "io/inputs.hpp"

namespace haarness {

Array read_still(const ConfigNode& file, const Registry& registry, const SourceOptions& options) {
  const std::vector<InputPath> paths = list_inputs({&file, 1});
  if (paths[0].path != file.path()) refuse(file.place, file.describe() + " must be a single file");
  try {
    const std::unique_ptr<Source> source =
        file_inputs(paths, registry, 1, options, [](const std::string&) {})[0].open(
            [] { return false; });
    const std::optional<Picture> picture = source->next();
    if (!picture) refuse(file.text, "it holds no picture");
    Array image(picture->format.shape());
    source->read(image.buffer());
    if (source->next()) refuse(file.text, "it holds several frames, and must be a single image");
    return image;
  } catch (const Error& error) {
    refuse(file.place, error.what());
  }
}

Array read_mask(const ConfigNode& file, const Registry& registry) {
  // At its full depth, so that a small value is not rounded to 0.
  const Array image = read_still(file, registry, {.full_depth = true});
  Array mask({HAARNESS_U8, image.shape().width, image.shape().height});
  sdk::with_type<uint8_t, uint16_t, int32_t, float>(image.shape().type, [&]<class T>(T) {
    const T* values = image.plane<const T>()[0];
    std::transform(values, values + sdk::element_count(image.shape()), mask.plane<uint8_t>()[0],
                   [](T value) { return value != 0 ? 255 : 0; });
  });
  return mask;
}

}  // namespace haarness
