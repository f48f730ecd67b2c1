#pragma once

#include <haarness/plugin.h>
#include <haarness/sdk/levels.hpp>

#include <array>
#include <vector>

#include "libav.hpp"

namespace haarness::ffmpeg {

// Reads a decoded frame's rows as full-range 8-bit gray, or its samples as they are.
class LumaReader {
 public:
  // The frame must stay as it is while its rows are read. Throws for samples that are not whole
  // numbers of gray, YUV or RGB.
  void bind(const AVFrame& frame);
  void read_row(int y, uint8_t* gray);
  // Sets all but the pixel aspect and the orientation. Throws if colour is wanted and the frame's
  // matrix is not one of those that weigh red, green and blue.
  void read_samples(bool colour, haarness_samples& samples);

 private:
  // Where a component's samples start in row y, if they fill whole bytes.
  const uint8_t* row_start(int component, int y) const;
  const uint16_t* unpack(int component, int y);
  void unpack(int component, int y, int width, uint16_t* row) const;
  void read_plane(int component, int width, int height);
  void read_rgb_row(int y, uint8_t* gray);

  const AVFrame* frame_ = nullptr;
  const AVPixFmtDescriptor* format_ = nullptr;
  bool limited_ = false;
  sdk::Levels levels_ = sdk::Levels::full(8);
  std::array<uint8_t, AVPALETTE_COUNT> palette_{};
  std::array<std::vector<uint16_t>, 3> unpacked_;
  std::array<std::vector<uint16_t>, 3> planes_;
};

}  // namespace haarness::ffmpeg
