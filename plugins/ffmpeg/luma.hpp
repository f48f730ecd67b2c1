#pragma once

#include <haarness/sdk/levels.hpp>

#include <array>
#include <vector>

#include "libav.hpp"

namespace haarness::ffmpeg {

// Reads a decoded frame's rows as full-range 8-bit gray.
class LumaReader {
 public:
  // The frame must stay as it is while its rows are read. Throws for samples that are not whole
  // numbers of gray, YUV or RGB.
  void bind(const AVFrame& frame);
  void read_row(int y, uint8_t* gray);

 private:
  // Where a component's samples start in row y, if they fill whole bytes.
  const uint8_t* row_start(int component, int y) const;
  const uint16_t* unpack(int component, int y);
  void read_rgb_row(int y, uint8_t* gray);

  const AVFrame* frame_ = nullptr;
  const AVPixFmtDescriptor* format_ = nullptr;
  bool limited_ = false;
  sdk::Levels levels_ = sdk::Levels::full(8);
  std::array<uint8_t, AVPALETTE_COUNT> palette_{};
  std::array<std::vector<uint16_t>, 3> unpacked_;
};

}  // namespace haarness::ffmpeg
