#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <sstream>

#include "io/raw_source.hpp"

namespace haarness {
namespace {

constexpr std::string_view magic = "YUV4MPEG2";
constexpr size_t max_line_bytes = 4096;

// The planes that follow luma, for a colour tag that starts with `name`.
struct Sampling {
  std::string_view name;
  int planes;
  int shift_x;
  int shift_y;
};
constexpr Sampling samplings[] = {{"mono", 0, 0, 0},     {"411", 2, 2, 0}, {"420", 2, 1, 1},
                                  {"444alpha", 3, 0, 0}, {"422", 2, 1, 0}, {"444", 2, 0, 0}};

class Y4mSource final : public RawSource {
 public:
  explicit Y4mSource(const std::shared_ptr<InputFile>& file) : RawSource(file) {
    const std::string header = read_line();
    std::string colour = "C420";
    bool full_range = false;
    std::istringstream tags(header.substr(magic.size()));
    for (std::string tag; tags >> tag;) {
      if (tag[0] == 'W') geometry_.width = number(tag, 1);
      if (tag[0] == 'H') geometry_.height = number(tag, 1);
      if (tag[0] == 'A') geometry_.pixel_aspect = ratio(tag);
      if (tag[0] == 'F' && ratio(tag) > 0) frames_per_second_ = ratio(tag);
      if (tag[0] == 'C') colour = tag;
      if (tag == "XCOLORRANGE=FULL") full_range = true;
    }
    format_ = shown_format();
    set_colour(colour, full_range);
    const int64_t luma_bytes = int64_t{geometry_.width} * geometry_.height * sample_bytes();
    frame_count_ = (file->size_bytes().value_or(0) - std::ssize(header)) /
                   (std::ssize("FRAME") + luma_bytes + trailing_bytes());
  }

  int64_t frame_count() const override { return std::max<int64_t>(frame_count_, 0); }

  std::optional<Picture> next() override {
    if (file_->peek(1).empty()) return std::nullopt;
    if (!read_line().starts_with("FRAME")) {
      throw_damaged(fmt::format("frame {} does not start with FRAME", frames_read_));
    }
    return Picture{format_, std::llround(1e6 * frames_read_ / frames_per_second_)};
  }

 private:
  // A byte at a time, because a pipe may not yet hold anything past the line.
  std::string read_line() {
    for (std::string line; line.size() < max_line_bytes;) {
      const std::string_view byte = file_->take(1);
      if (byte.empty()) throw_ended_early();
      if (byte == "\n") return line;
      line += byte;
    }
    throw_damaged(fmt::format("a Y4M header is longer than {} bytes", max_line_bytes));
  }

  [[noreturn]] void throw_bad_tag(const std::string& tag) const {
    throw_damaged(fmt::format("the Y4M header has a bad or unknown tag, '{}'", tag));
  }

  int number(const std::string& tag, size_t begin, size_t end = std::string::npos) const {
    const char* last = tag.data() + std::min(end, tag.size());
    int value = 0;
    const auto [stop, status] = std::from_chars(tag.data() + begin, last, value);
    if (status != std::errc() || stop != last || value < 0) throw_bad_tag(tag);
    return value;
  }

  // 0 for 0:0, which means unknown.
  double ratio(const std::string& tag) const {
    const size_t colon = tag.find(':');
    if (colon == std::string::npos) throw_bad_tag(tag);
    const int denominator = number(tag, colon + 1);
    return denominator == 0 ? 0 : 1.0 * number(tag, 1, colon) / denominator;
  }

  void set_colour(const std::string& tag, bool full_range) {
    const auto* sampling = std::ranges::find_if(
        samplings, [&](const Sampling& known) { return tag.substr(1).starts_with(known.name); });
    if (sampling == std::end(samplings)) throw_bad_tag(tag);
    // What follows is the chroma siting, which does not matter here, or else the depth.
    const size_t rest = 1 + sampling->name.size();
    const std::string siting = tag.substr(rest);
    const bool is_8_bit =
        siting.empty() || siting == "jpeg" || siting == "mpeg2" || siting == "paldv";
    const int bits = is_8_bit ? 8 : number(tag, rest + (siting[0] == 'p' ? 1 : 0));
    if (bits < 8 || bits > 16) throw_bad_tag(tag);

    set_levels((1 << bits) - 1, !full_range && sampling->planes > 0);
    trailing_planes_ = sampling->planes;
    stored_.chroma_shift_x = sampling->shift_x;
    stored_.chroma_shift_y = sampling->shift_y;
  }

  Format format_;
  double frames_per_second_ = 25;
  int64_t frame_count_ = 0;
};

}  // namespace

std::unique_ptr<StoredSource> try_y4m(const std::shared_ptr<InputFile>& file) {
  if (file->peek(magic.size()) != magic) return nullptr;
  return std::make_unique<Y4mSource>(file);
}

}  // namespace haarness
