#pragma once

#include <haarness/sdk/picture.hpp>

#include "libav.hpp"

namespace haarness::ffmpeg {

// From the frame's display matrix or EXIF tag, or else the stream's matrix; to the nearest quarter
// turn.
sdk::Orientation orientation_of(const AVFrame& frame, const AVStream& stream);

}  // namespace haarness::ffmpeg
