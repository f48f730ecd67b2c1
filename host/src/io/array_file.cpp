#include "io/array_file.hpp"

#include <fmt/format.h>
#include <png.h>

#include <bit>
#include <string>

#include "core/error.hpp"
#include "io/file.hpp"

namespace haarness {
namespace {

std::string npy_header(const Shape& shape) {
  const bool is_float = shape.type == HAARNESS_F32 || shape.type == HAARNESS_F64;
  const bool is_signed = shape.type == HAARNESS_I32 || shape.type == HAARNESS_I64;
  const std::string fields =
      fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}, {})}}",
                  std::endian::native == std::endian::little ? '<' : '>',
                  is_float    ? 'f'
                  : is_signed ? 'i'
                              : 'u',
                  sdk::element_bytes(shape.type), shape.height, shape.width);
  // Version 1.0, and then 118 bytes of text, so that the data starts at a multiple of 64.
  return fmt::format("\x93NUMPY\x01{0}{1}{0}{2:<117}\n", '\0', char{118}, fields);
}

std::string encode_png(const Array& gray, const std::string& name) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = gray.shape().width;
  image.height = gray.shape().height;
  image.format = gray.shape().type == HAARNESS_U8 ? PNG_FORMAT_GRAY : PNG_FORMAT_LINEAR_Y;
  image.flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, gray.plane<const uint8_t>()[0], 0,
                                nullptr) == 0) {
    throw Error(Fault::failed, fmt::format("{}: {}", name, image.message));
  }
  bytes.resize(size);
  return bytes;
}

std::string encode_pgm(const Array& gray) {
  const auto& [type, width, height] = gray.shape();
  const std::string header =
      fmt::format("P5\n{} {}\n{}\n", width, height, type == HAARNESS_U8 ? 255 : 65535);
  std::string bytes = header;
  bytes.append(gray.plane<const char>()[0], Array::size_bytes(gray.shape()));
  if (type == HAARNESS_U16 && std::endian::native == std::endian::little) {
    for (size_t i = header.size(); i < bytes.size(); i += 2) std::swap(bytes[i], bytes[i + 1]);
  }
  return bytes;
}

}  // namespace

bool can_hold(const std::filesystem::path& path, haarness_type type) {
  return type == HAARNESS_U8 || type == HAARNESS_U16 || lower_extension(path) == ".npy";
}

void write_array(const std::filesystem::path& path, const Array& array) {
  const Shape& shape = array.shape();
  const std::string extension = lower_extension(path);
  OutputFile file(path);
  if (extension == ".png") {
    file.write(encode_png(array, file.name()));
  } else if (extension == ".pgm") {
    file.write(encode_pgm(array));
  } else {
    file.write(npy_header(shape));
    file.write({array.plane<const char>()[0], Array::size_bytes(shape)});
  }
  file.close();
}

}  // namespace haarness
