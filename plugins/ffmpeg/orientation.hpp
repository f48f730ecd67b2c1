#pragma once

#include <haarness/sdk/picture.hpp>

#include "libav.hpp"

namespace haarness::ffmpeg {

// To the nearest quarter turn. It comes from an EXIF tag, or else from the display matrix of the
// frame or the stream. `packet` is the last that was decoded.
sdk::Orientation orientation_of(const AVFrame& frame, const AVStream& stream,
                                const AVPacket& packet);

}  // namespace haarness::ffmpeg
