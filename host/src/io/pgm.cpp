#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "io/raw_source.hpp"

namespace haarness {
namespace {

bool starts_image(InputFile& file) {
  const std::string_view start = file.peek(3);
  return start.size() == 3 && (start.starts_with("P5") || start.starts_with("P2")) &&
         (std::isspace(static_cast<unsigned char>(start[2])) != 0 || start[2] == '#');
}

// One image, or several in a row. Each is binary (P5) or text (P2).
class PgmSource final : public RawSource {
 public:
  explicit PgmSource(const std::shared_ptr<InputFile>& file) : RawSource(file) {
    byte_order_ = std::endian::big;
  }

  int64_t frame_count() const override { return file_->size_bytes() ? 1 : 0; }

  std::optional<Picture> next() override {
    skip_blanks();
    if (next_byte() == EOF) return std::nullopt;
    if (!starts_image(*file_)) throw_damaged("what follows the PGM image is not another one");
    is_text_ = file_->take(2) == "P2";
    geometry_.width = read_number();
    geometry_.height = read_number();
    const int white = read_number();
    if (white < 1 || white > UINT16_MAX) {
      throw_damaged(fmt::format("the PGM maximum is {}; it must be 1 to {}", white, UINT16_MAX));
    }
    set_levels(white, false);
    // Exactly one blank ends the header: the first sample may look like another.
    file_->take(1);
    return Picture{shown_format()};
  }

 private:
  int next_byte() {
    const std::string_view byte = file_->peek(1);
    return byte.empty() ? EOF : static_cast<unsigned char>(byte[0]);
  }

  void skip_blanks() {
    bool in_comment = false;
    for (int byte = next_byte(); byte != EOF; byte = next_byte()) {
      in_comment = byte == '#' || (in_comment && byte != '\n' && byte != '\r');
      if (!in_comment && std::isspace(byte) == 0) return;
      file_->take(1);
    }
  }

  int read_number() {
    skip_blanks();
    if (next_byte() == EOF) throw_ended_early();
    if (std::isdigit(next_byte()) == 0) throw_damaged("the PGM file has text in place of a number");
    int64_t number = 0;
    while (std::isdigit(next_byte()) != 0) {
      number = std::min<int64_t>(number * 10 + file_->take(1)[0] - '0', INT32_MAX);
    }
    return static_cast<int>(number);
  }

  void read_numbers(uint16_t* samples, int count) override {
    if (!is_text_) {
      RawSource::read_numbers(samples, count);
      return;
    }
    std::generate_n(samples, count, [this] { return std::min(read_number(), UINT16_MAX); });
  }
};

}  // namespace

std::unique_ptr<StoredSource> try_pgm(const std::shared_ptr<InputFile>& file) {
  if (!starts_image(*file)) return nullptr;
  return std::make_unique<PgmSource>(file);
}

}  // namespace haarness
