#include "io/raw_source.hpp"

#include <fmt/format.h>

#include "core/error.hpp"

namespace haarness {

void RawSource::throw_damaged(const std::string& cause) const {
  throw Error(Fault::damaged, fmt::format("{}: {}", file_->name(), cause));
}

void RawSource::throw_ended_early() const {
  throw_damaged(fmt::format("ended early, inside frame {}", frames_read_));
}

Size RawSource::shown_size() const {
  if (const auto reason = geometry_.objection()) throw_damaged(*reason);
  return {geometry_.shown().width, geometry_.shown().height};
}

void RawSource::read_row(uint8_t* gray) {
  const int width = geometry_.width;
  const std::string_view row = file_->take(width * sample_bytes_);
  if (std::ssize(row) < width * sample_bytes_) throw_ended_early();
  const auto* bytes = reinterpret_cast<const uint8_t*>(row.data());
  if (sample_bytes_ == 1) {
    levels_.convert(bytes, gray, width);
    return;
  }
  const int high = byte_order_ == std::endian::little ? 1 : 0;
  for (int x = 0; x < width; ++x) wide_row_[x] = bytes[2 * x + high] << 8 | bytes[2 * x + 1 - high];
  levels_.convert(wide_row_.data(), gray, width);
}

void RawSource::read(const Buffer& luma) {
  wide_row_.resize(geometry_.width);
  presenter_.write(geometry_, luma, [this](int /*y*/, uint8_t* gray) { read_row(gray); });
  if (!file_->skip(trailing_bytes_)) throw_ended_early();
  ++frames_read_;
}

}  // namespace haarness
