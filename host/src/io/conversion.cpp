#include "io/conversion.hpp"

#include <haarness/sdk/resize_taps.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace haarness {
namespace {

// What one 8-bit level is worth in limited-range video of this depth.
int video_unit(int white) { return (white + 1) / 256; }

// The samples that stand for black and for white.
std::pair<int, int> luma_range(const haarness_samples& stored) {
  if (stored.limited == 0) return {0, stored.white};
  return {16 * video_unit(stored.white), 235 * video_unit(stored.white)};
}

// Moves a value from a scale of 0 to `from` to one of 0 to `to`. Halves round up.
uint16_t rescale(int64_t value, int64_t from, int64_t to) {
  return static_cast<uint16_t>((2 * to * std::clamp<int64_t>(value, 0, from) + from) / (2 * from));
}

class Converter final : public Source {
 public:
  Converter(std::unique_ptr<StoredSource> source, const SourceOptions& options)
      : source_(std::move(source)), options_(options) {}

  int64_t frame_count() const override { return source_->frame_count(); }

  std::optional<Picture> next() override {
    std::optional<Picture> picture = source_->next();
    if (!picture) return picture;
    const haarness_samples last = std::exchange(stored_, source_->read_samples(options_.rgb));
    if (stored_.white != last.white || stored_.limited != last.limited) tabulate_levels();
    picture->format.type = top_ > UINT8_MAX ? HAARNESS_U16 : HAARNESS_U8;
    picture->format.bits = bits_of(top_);
    format_ = picture->format;
    return picture;
  }

  void read(const Buffer& luma) override {
    present(luma, 1, [this](int y) {
      if (stored_.model == HAARNESS_RGB) {
        weigh_colours(y);
      } else {
        look_up(0, y, 0, 1);
      }
    });
  }

  void read_rgb(const Buffer& rgb) override {
    present(rgb, 3, [this](int y) {
      if (stored_.model == HAARNESS_YUV) {
        decode_colours(y);
        return;
      }
      for (int colour = 0; colour < 3; ++colour) {
        look_up(stored_.model == HAARNESS_RGB ? colour : 0, y, colour, 3);
      }
    });
  }

 private:
  void tabulate_levels() {
    top_ = options_.full_depth ? std::max(stored_.white, UINT8_MAX) : UINT8_MAX;
    auto [black, white] = luma_range(stored_);
    if (options_.raw_range && stored_.limited != 0) {
      // Video's depths differ by a shift: black is 64 in 10 bits, and 16 in 8.
      black = 0;
      white = top_ == stored_.white ? top_ : top_ * video_unit(stored_.white);
    }
    levels_.resize(stored_.white + 1);
    for (int sample = 0; sample <= stored_.white; ++sample) {
      levels_[sample] = rescale(sample - black, white - black, top_);
    }
  }

  const uint16_t* stored_row(int plane, int y) const {
    const bool is_chroma = plane > 0 && stored_.model == HAARNESS_YUV;
    if (!is_chroma) return stored_.planes[plane] + ptrdiff_t{y} * stored_.width;
    const ptrdiff_t width = ((stored_.width - 1) >> stored_.chroma_shift_x) + 1;
    return stored_.planes[plane] + (y >> stored_.chroma_shift_y) * width;
  }

  // These three fill row_.

  void look_up(int plane, int y, int channel, int channels) {
    const uint16_t* samples = stored_row(plane, y);
    for (int x = 0; x < stored_.width; ++x) {
      row_[x * channels + channel] = levels_[std::min<int>(samples[x], stored_.white)];
    }
  }

  void weigh_colours(int y) {
    const uint16_t* red = stored_row(0, y);
    const uint16_t* green = stored_row(1, y);
    const uint16_t* blue = stored_row(2, y);
    for (int x = 0; x < stored_.width; ++x) {
      // The weights of OpenCV's COLOR_BGR2GRAY, which add up to 2^15.
      const int64_t sum = int64_t{9798} * red[x] + int64_t{19235} * green[x] + 3735 * blue[x];
      row_[x] = rescale(sum, int64_t{stored_.white} << 15, top_);
    }
  }

  void decode_colours(int y) {
    const auto [black, white] = luma_range(stored_);
    const double luma_unit = 1.0 * top_ / (white - black);
    const double chroma_unit =
        2.0 * top_ / (stored_.limited != 0 ? 224 * video_unit(stored_.white) : white);
    const int neutral = (stored_.white + 1) / 2;
    const double kr = stored_.red_share;
    const double kb = stored_.blue_share;
    const uint16_t* lumas = stored_row(0, y);
    const uint16_t* us = stored_row(1, y);
    const uint16_t* vs = stored_row(2, y);
    uint16_t* rgb = row_.data();
    for (int x = 0; x < stored_.width; ++x) {
      const double luma = (lumas[x] - black) * luma_unit;
      const double red = (vs[x >> stored_.chroma_shift_x] - neutral) * chroma_unit * (1 - kr);
      const double blue = (us[x >> stored_.chroma_shift_x] - neutral) * chroma_unit * (1 - kb);
      for (const double excess : {red, (kr * red + kb * blue) / (kr + kb - 1), blue}) {
        *rgb++ = static_cast<uint16_t>(std::clamp<double>(luma + excess + 0.5, 0, top_));
      }
    }
  }

  // Makes the pixels of row_ square.
  void stretch(int width, int channels) {
    stretched_.resize(static_cast<size_t>(width + 1) * channels);
    for (int x = 0; x < width; ++x) {
      const auto [index, weight] = sdk::resize_tap(x, stored_.width, width);
      for (int channel = 0; channel < channels; ++channel) {
        const uint16_t* left = &row_[index * channels + channel];
        stretched_[x * channels + channel] =
            (left[0] * (256 - weight) + left[channels] * weight + 128) >> 8;
      }
    }
    row_.swap(stretched_);
  }

  // Writes row_, made from the stored row y, where a player shows it.
  template <class T>
  void place(const Plane<T>& shown, int y, int width, int channels) const {
    const bool transpose = stored_.transpose != 0;
    if (!transpose && stored_.flip_x == 0) {
      std::copy_n(row_.data(), width * channels,
                  shown[stored_.flip_y != 0 ? shown.height - 1 - y : y]);
      return;
    }
    for (int x = 0; x < width; ++x) {
      auto [column, row] = transpose ? std::pair(y, x) : std::pair(x, y);
      if (stored_.flip_x != 0) column = shown.width - 1 - column;
      if (stored_.flip_y != 0) row = shown.height - 1 - row;
      std::copy_n(&row_[x * channels], channels, shown[row] + column * channels);
    }
  }

  template <class FillRow>
  void present(const Buffer& image, int channels, const FillRow& fill_row) {
    const int width = stored_.transpose != 0 ? format_.height : format_.width;
    for (int y = 0; y < stored_.height; ++y) {
      // The last tap of a stretch reads one pixel more, with a weight of 0.
      row_.resize(static_cast<size_t>(stored_.width + 1) * channels);
      fill_row(y);
      if (width != stored_.width) stretch(width, channels);
      sdk::with_type<uint8_t, uint16_t>(format_.type, [&]<class T>(T) {
        place(Plane<T>(format_.shape(), image), y, width, channels);
      });
    }
  }

  std::unique_ptr<StoredSource> source_;
  SourceOptions options_;
  haarness_samples stored_{};
  Format format_;
  int top_ = 0;  // white, in the image that is made
  std::vector<uint16_t> levels_;
  std::vector<uint16_t> row_;
  std::vector<uint16_t> stretched_;
};

}  // namespace

std::unique_ptr<Source> with_options(std::unique_ptr<StoredSource> source,
                                     const SourceOptions& options) {
  if (options == SourceOptions{}) return source;
  return std::make_unique<Converter>(std::move(source), options);
}

}  // namespace haarness
