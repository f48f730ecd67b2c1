#include "io/file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstring>
#include <system_error>
#include <utility>

#include "core/error.hpp"

namespace haarness {

std::string lower_extension(const std::filesystem::path& path) {
  std::string extension = path.extension();
  for (char& letter : extension) letter = std::tolower(static_cast<unsigned char>(letter));
  return extension;
}

File::File(const std::filesystem::path& path, std::string name, int flags, int standard)
    : name_(std::move(name)),
      owned_(!path.empty()),
      descriptor_(owned_ ? ::open(path.c_str(), flags | O_CLOEXEC, 0666) : standard) {
  if (descriptor_ < 0) throw_errno();
}

File::~File() {
  if (owned_) ::close(descriptor_);
}

void File::throw_errno() const {
  throw Error(Fault::failed, name_ + ": " + std::generic_category().message(errno));
}

// Without O_NONBLOCK, opening a named pipe would wait for its writer, and could not be stopped.
InputFile::InputFile(const std::filesystem::path& path, std::string name, ShouldStop should_stop)
    : File(path, std::move(name), O_RDONLY | O_NONBLOCK, STDIN_FILENO),
      should_stop_(std::move(should_stop)),
      buffer_(2 * (size_t{HAARNESS_MAX_SIDE} + 1)) {
  struct stat status{};
  if (::fstat(descriptor_, &status) != 0) throw_errno();
  if (S_ISREG(status.st_mode)) size_bytes_ = status.st_size;
}

size_t InputFile::read_more() {
  std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
  end_ -= std::exchange(begin_, 0);
  while (!should_stop_()) {
    constexpr int patience_ms = 50;
    pollfd wanted{descriptor_, POLLIN, 0};
    if (!size_bytes_ && ::poll(&wanted, 1, patience_ms) <= 0) continue;
    const ssize_t count = ::read(descriptor_, buffer_.data() + end_, buffer_.size() - end_);
    if (count >= 0) {
      end_ += count;
      return count;
    }
    if (errno != EINTR && errno != EAGAIN) throw_errno();
  }
  throw Error(Fault::failed, name_ + ": stopped");
}

std::string_view InputFile::peek(size_t count) {
  while (end_ - begin_ < count && read_more() > 0) {
  }
  return {buffer_.data() + begin_, std::min(count, end_ - begin_)};
}

std::string_view InputFile::take(size_t count) {
  const std::string_view bytes = peek(count);
  begin_ += bytes.size();
  return bytes;
}

bool InputFile::skip(int64_t count) {
  const auto buffered = static_cast<int64_t>(end_ - begin_);
  if (size_bytes_ && count > buffered) {
    begin_ = end_;
    // A seek past the end succeeds, so the last byte is read.
    if (::lseek(descriptor_, count - buffered - 1, SEEK_CUR) < 0) throw_errno();
    count = 1;
  }
  while (count > 0 && !peek(1).empty())
    count -= take(std::min<size_t>(count, end_ - begin_)).size();
  return count == 0;
}

OutputFile::OutputFile(const std::filesystem::path& path)
    : File(path, path.empty() ? "standard output" : path.string(), O_WRONLY | O_CREAT | O_TRUNC,
           STDOUT_FILENO) {}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (errno == EPIPE) {
      throw PipeClosed();
    } else if (errno == EAGAIN) {
      // The reader made the pipe non-blocking.
      pollfd wanted{descriptor_, POLLOUT, 0};
      ::poll(&wanted, 1, -1);
    } else if (errno != EINTR) {
      throw_errno();
    }
  }
}

void OutputFile::close() {
  if (std::exchange(owned_, false) && ::close(descriptor_) != 0) throw_errno();
}

}  // namespace haarness
