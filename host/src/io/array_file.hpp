#pragma once

#include <filesystem>

#include "core/array.hpp"

namespace haarness {

// Whether the path's format takes the type: .png and .pgm take only U8 and U16.
bool can_hold(const std::filesystem::path& path, haarness_type type);

// Writes NumPy's .npy, .png or .pgm, by the path's extension. The array is in host memory.
void write_array(const std::filesystem::path& path, const Array& array);

}  // namespace haarness
