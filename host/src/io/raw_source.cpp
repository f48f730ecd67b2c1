#include "io/raw_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "core/error.hpp"

namespace haarness {

void RawSource::throw_damaged(const std::string& cause) const {
  throw Error(Fault::damaged, fmt::format("{}: {}", file_->name(), cause));
}

void RawSource::throw_ended_early() const {
  throw_damaged(fmt::format("ended early, inside frame {}", frames_read_));
}

Format RawSource::shown_format() const {
  if (const auto reason = geometry_.objection()) throw_damaged(*reason);
  return Format::of(geometry_.shown());
}

void RawSource::set_levels(int white, bool limited) {
  stored_.white = white;
  stored_.limited = limited ? 1 : 0;
  levels_ = limited ? sdk::Levels::limited(std::max(bits_of(white), 8)) : sdk::Levels(0, white);
}

Size RawSource::chroma_size() const {
  return {((geometry_.width - 1) >> stored_.chroma_shift_x) + 1,
          ((geometry_.height - 1) >> stored_.chroma_shift_y) + 1};
}

int64_t RawSource::trailing_bytes() const {
  return sample_bytes() * trailing_planes_ * chroma_size().width * chroma_size().height;
}

const uint8_t* RawSource::take_samples(int count) {
  const std::string_view bytes = file_->take(count * sample_bytes());
  if (std::ssize(bytes) < count * sample_bytes()) throw_ended_early();
  return reinterpret_cast<const uint8_t*>(bytes.data());
}

void RawSource::read_numbers(uint16_t* samples, int count) {
  const uint8_t* bytes = take_samples(count);
  if (sample_bytes() == 1) {
    std::copy_n(bytes, count, samples);
    return;
  }
  const int high = byte_order_ == std::endian::little ? 1 : 0;
  for (int x = 0; x < count; ++x) samples[x] = bytes[2 * x + high] << 8 | bytes[2 * x + 1 - high];
}

void RawSource::read_checked(uint16_t* samples, int count) {
  read_numbers(samples, count);
  if (const int most = std::ranges::max(std::span(samples, count)); most > stored_.white) {
    throw_damaged(fmt::format("frame {} has a sample of {}, but the file's maximum is {}",
                              frames_read_, most, stored_.white));
  }
}

void RawSource::read_row(uint8_t* gray) {
  const int width = geometry_.width;
  if (stored_.white == UINT8_MAX && !is_text_) {
    levels_.convert(take_samples(width), gray, width);
    return;
  }
  planes_[0].resize(width);
  read_checked(planes_[0].data(), width);
  levels_.convert(planes_[0].data(), gray, width);
}

void RawSource::finish_frame(int64_t unread_bytes) {
  if (!file_->skip(unread_bytes)) throw_ended_early();
  ++frames_read_;
}

void RawSource::read(const Buffer& luma) {
  presenter_.write(geometry_, luma, [this](int /*y*/, uint8_t* gray) { read_row(gray); });
  finish_frame(trailing_bytes());
}

const haarness_samples& RawSource::read_samples(bool colour) {
  const bool has_chroma = colour && trailing_planes_ > 0;
  stored_.model = has_chroma ? HAARNESS_YUV : HAARNESS_GRAY;
  stored_.width = geometry_.width;
  stored_.height = geometry_.height;
  stored_.pixel_aspect = geometry_.pixel_aspect;
  // Y4M cannot name its matrix, and BT.601 is what players assume.
  stored_.red_share = 0.299;
  stored_.blue_share = 0.114;
  int64_t unread_bytes = trailing_bytes();
  for (int index = 0; index < (has_chroma ? 3 : 1); ++index) {
    const auto [width, height] = index > 0 ? chroma_size() : Size{stored_.width, stored_.height};
    std::vector<uint16_t>& plane = planes_[index];
    plane.resize(static_cast<size_t>(width) * height);
    for (size_t start = 0; start < plane.size(); start += width) read_checked(&plane[start], width);
    stored_.planes[index] = plane.data();
    if (index > 0) unread_bytes -= std::ssize(plane) * sample_bytes();
  }
  finish_frame(unread_bytes);
  return stored_;
}

}  // namespace haarness
