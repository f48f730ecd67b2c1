// The formats that the host reads itself, which store plain rows of samples.
#pragma once

#include <haarness/sdk/levels.hpp>
#include <haarness/sdk/picture.hpp>

#include <bit>
#include <memory>
#include <string>
#include <vector>

#include "io/file.hpp"
#include "runtime/source.hpp"

namespace haarness {

// Each returns nothing, and leaves the file as it is, unless it starts as the format does.
std::unique_ptr<Source> try_y4m(const std::shared_ptr<InputFile>& file);
std::unique_ptr<Source> try_pgm(const std::shared_ptr<InputFile>& file);

class RawSource : public Source {
 public:
  void read(const Buffer& luma) final;

 protected:
  explicit RawSource(std::shared_ptr<InputFile> file) : file_(std::move(file)) {}

  [[noreturn]] void throw_damaged(const std::string& cause) const;
  [[noreturn]] void throw_ended_early() const;
  // Throws if geometry_ is outside the limits.
  Size shown_size() const;
  virtual void read_row(uint8_t* gray);

  std::shared_ptr<InputFile> file_;
  sdk::Geometry geometry_;
  sdk::Levels levels_ = sdk::Levels::full(8);
  int sample_bytes_ = 1;
  std::endian byte_order_ = std::endian::little;
  int64_t trailing_bytes_ = 0;  // after each frame's luma
  int64_t frames_read_ = 0;
  std::vector<uint16_t> wide_row_;

 private:
  sdk::Presenter presenter_;
};

}  // namespace haarness
