#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/source.hpp"

namespace haarness {

// With its dot, as in ".png".
std::string lower_extension(const std::filesystem::path& path);

// An open file, pipe or device. Errors start with its name.
class File {
 public:
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  const std::string& name() const { return name_; }

 protected:
  // An empty path means `standard`, which stays open.
  File(const std::filesystem::path& path, std::string name, int flags, int standard);
  [[noreturn]] void throw_errno() const;

  std::string name_;
  bool owned_;
  int descriptor_;
};

class InputFile : public File {
 public:
  // An empty path means standard input.
  InputFile(const std::filesystem::path& path, std::string name, ShouldStop should_stop);

  // Nothing for a pipe or a device.
  std::optional<int64_t> size_bytes() const { return size_bytes_; }

  // The next `count` bytes, or those that are left; valid until the next call. `count` is at most
  // two bytes for each pixel of the longest row.
  std::string_view peek(size_t count);
  std::string_view take(size_t count);
  // False if the file ends first.
  bool skip(int64_t count);

 private:
  size_t read_more();

  ShouldStop should_stop_;
  std::optional<int64_t> size_bytes_;
  std::vector<char> buffer_;
  size_t begin_ = 0;
  size_t end_ = 0;
};

// Thrown when nobody reads a pipe any more. The process must ignore SIGPIPE.
struct PipeClosed {};

// Unbuffered: what `write` returns from has reached the system whole.
class OutputFile : public File {
 public:
  // An empty path means standard output.
  explicit OutputFile(const std::filesystem::path& path);

  void write(std::string_view bytes);
  // Some file systems report a full disk only here.
  void close();
};

}  // namespace haarness
