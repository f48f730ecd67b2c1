// NumPy's .npy as an input.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <map>

#include "config/yaml.hpp"
#include "io/raw_source.hpp"

namespace haarness {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr size_t block_bytes = 65536;

// One dimension is a row, two are an image, and three are frames. Values are never converted.
class NpySource final : public Source {
 public:
  explicit NpySource(std::shared_ptr<InputFile> file) : file_(std::move(file)) {
    const std::map<std::string, ConfigNode> header = read_header();
    read_type(header.at("descr").text);
    read_shape(header.at("shape").items);
    by_columns_ = header.at("fortran_order").text == "True" && format_.height > 1;
    if (header.at("fortran_order").text == "True" && frame_count_ > 1) {
      fail("its frames are in Fortran order; save numpy.ascontiguousarray() of it");
    }
  }

  int64_t frame_count() const override { return frame_count_; }

  std::optional<Picture> next() override {
    if (frames_read_ < frame_count_) return Picture{format_};
    if (!file_->peek(1).empty()) fail("more follows the array; a file holds just one");
    return std::nullopt;
  }

  void read(const Buffer& image) override {
    const Plane<char> rows(format_.shape(), image);
    const size_t bytes = sdk::element_bytes(format_.type);
    if (by_columns_) {
      for (size_t x = 0; x < static_cast<size_t>(rows.width); ++x) {
        for (int y = 0; y < rows.height; ++y) read_elements(rows[y] + x * bytes, bytes);
      }
    } else {
      for (int y = 0; y < rows.height; ++y) read_elements(rows[y], rows.width * bytes);
    }
    ++frames_read_;
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw Error(Fault::damaged, fmt::format("{}: {}", file_->name(), cause));
  }

  std::string_view take(size_t count) {
    const std::string_view bytes = file_->take(count);
    if (bytes.size() < count) fail(fmt::format("ended early, inside frame {}", frames_read_));
    return bytes;
  }

  std::map<std::string, ConfigNode> read_header() {
    const int version = static_cast<unsigned char>(take(magic.size() + 2)[magic.size()]);
    size_t length = 0;
    for (int shift = 0; const unsigned char byte : take(version == 1 ? 2 : 4)) {
      length |= size_t{byte} << std::exchange(shift, shift + 8);
    }
    if (length > block_bytes) fail(fmt::format("the .npy header is over {} bytes", block_bytes));
    // It is a Python dict, which is also YAML once its tuples are lists.
    std::string text(take(length));
    std::ranges::replace(text, '(', '[');
    std::ranges::replace(text, ')', ']');
    const ConfigNode map = parse_yaml(text, file_->name() + ": the .npy header");
    std::map<std::string, ConfigNode> header;
    for (size_t i = 0; i < map.keys.size(); ++i) header[map.keys[i].text] = map.items[i];
    for (const char* key : {"descr", "fortran_order", "shape"}) {
      if (!header.contains(key)) fail(fmt::format("the .npy header has no '{}'", key));
    }
    return header;
  }

  void read_type(const std::string& description) {
    static const std::map<std::string, haarness_type> types = {{"b1", HAARNESS_U8},
                                                               {"u1", HAARNESS_U8},
                                                               {"u2", HAARNESS_U16},
                                                               {"i4", HAARNESS_I32},
                                                               {"f4", HAARNESS_F32}};
    const auto type = types.find(description.substr(description.empty() ? 0 : 1));
    if (type == types.end()) {
      fail(
          fmt::format("its elements are '{}'; convert them with astype() to bool, uint8, uint16, "
                      "int32 or float32",
                      description));
    }
    format_ = Format::of({type->second, 0, 0});
    swapped_ = description[0] == (std::endian::native == std::endian::little ? '>' : '<');
  }

  void read_shape(const std::vector<ConfigNode>& items) {
    if (items.empty() || items.size() > 3) {
      fail(fmt::format("it has {} dimensions; it must have 1 to 3", items.size()));
    }
    std::vector<int> sides(3 - items.size(), 1);
    for (const ConfigNode& item : items) {
      int& side = sides.emplace_back();
      const char* end = item.text.data() + item.text.size();
      if (std::from_chars(item.text.data(), end, side).ptr != end || side < 1) {
        fail(fmt::format("a side of the array is {}; it must be 1 to {}", item.describe(),
                         int{HAARNESS_MAX_PIXELS}));
      }
    }
    if (items.size() == 3 && (sides[2] == 1 || sides[2] == 3 || sides[2] == 4)) {
      fail(
          fmt::format("its shape, ({}), looks like (height, width, channels); three dimensions "
                      "must be (frames, height, width)",
                      fmt::join(sides, ", ")));
    }
    if (int64_t{sides[1]} * sides[2] > HAARNESS_MAX_PIXELS) {
      fail(fmt::format("a frame of {}x{} has over {} elements", sides[2], sides[1],
                       int{HAARNESS_MAX_PIXELS}));
    }
    frame_count_ = sides[0];
    format_.height = sides[1];
    format_.width = sides[2];
  }

  void read_elements(char* target, size_t count) {
    for (size_t done = 0; done < count; done += block_bytes) {
      const std::string_view block = take(std::min(count - done, block_bytes));
      std::memcpy(target + done, block.data(), block.size());
    }
    if (!swapped_) return;
    const size_t bytes = sdk::element_bytes(format_.type);
    for (size_t i = 0; i < count; i += bytes) std::reverse(target + i, target + i + bytes);
  }

  std::shared_ptr<InputFile> file_;
  Format format_;
  bool swapped_ = false;
  bool by_columns_ = false;
  int64_t frame_count_ = 0;
  int64_t frames_read_ = 0;
};

}  // namespace

std::unique_ptr<Source> try_npy(const std::shared_ptr<InputFile>& file) {
  if (file->peek(magic.size()) != magic) return nullptr;
  return std::make_unique<NpySource>(file);
}

}  // namespace haarness
