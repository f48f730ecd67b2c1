// The formats that the host reads itself, which store plain rows of samples.
#pragma once

#include <haarness/sdk/levels.hpp>
#include <haarness/sdk/picture.hpp>

#include <array>
#include <bit>
#include <memory>
#include <string>
#include <vector>

#include "io/conversion.hpp"
#include "io/file.hpp"

namespace haarness {

// Each returns nothing, and leaves the file as it is, unless it starts as the format does.
std::unique_ptr<Source> try_npy(const std::shared_ptr<InputFile>& file);
std::unique_ptr<StoredSource> try_y4m(const std::shared_ptr<InputFile>& file);
std::unique_ptr<StoredSource> try_pgm(const std::shared_ptr<InputFile>& file);

class RawSource : public StoredSource {
 public:
  void read(const Buffer& luma) final;
  const haarness_samples& read_samples(bool colour) final;

 protected:
  explicit RawSource(std::shared_ptr<InputFile> file) : file_(std::move(file)) {}

  [[noreturn]] void throw_damaged(const std::string& cause) const;
  [[noreturn]] void throw_ended_early() const;
  // Throws if geometry_ is outside the limits.
  Format shown_format() const;
  // `white` is the largest sample that the depth allows.
  void set_levels(int white, bool limited);
  int64_t sample_bytes() const { return stored_.white > UINT8_MAX ? 2 : 1; }
  // Of the plane U or V.
  Size chroma_size() const;
  // What follows each frame's luma.
  int64_t trailing_bytes() const;
  virtual void read_numbers(uint16_t* samples, int count);

  std::shared_ptr<InputFile> file_;
  sdk::Geometry geometry_;
  // Its chroma shifts are the derived class's to set.
  haarness_samples stored_{};
  std::endian byte_order_ = std::endian::little;
  bool is_text_ = false;
  int trailing_planes_ = 0;  // U, V and alpha
  int64_t frames_read_ = 0;

 private:
  const uint8_t* take_samples(int count);
  void read_checked(uint16_t* samples, int count);
  void read_row(uint8_t* gray);
  void finish_frame(int64_t unread_bytes);

  sdk::Levels levels_ = sdk::Levels::full(8);
  sdk::Presenter presenter_;
  std::array<std::vector<uint16_t>, 3> planes_;
};

}  // namespace haarness
