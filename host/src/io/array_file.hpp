#pragma once

#include <filesystem>

#include "core/array.hpp"

namespace haarness {

// Writes NumPy's .npy or, for an 8-bit image, .png or .pgm, by the path's extension. The array is
// in host memory.
void write_array(const std::filesystem::path& path, const Array& array);

}  // namespace haarness
