#include "io/inputs.hpp"

#include <fmt/format.h>
#include <haarness/sdk/picture.hpp>

#include <algorithm>
#include <array>
#include <utility>

#include "core/nearest_name.hpp"
#include "io/raw_source.hpp"
#include "plugin/status.hpp"

namespace haarness {
namespace {

namespace fs = std::filesystem;

class PluginSource final : public StoredSource {
 public:
  PluginSource(const haarness_source_api& api, const InputPath& input, int threads,
               const SourceOptions& options, const Notify& notify)
      : api_(api), name_(input.name), handle_(nullptr, api.close) {
    const haarness_source_request request{sizeof request, input.path.c_str(), threads,
                                          options == SourceOptions{} ? nullptr : &samples_,
                                          options.rgb ? 1 : 0};
    samples_.size = sizeof samples_;
    haarness_source_info info{sizeof info, 0, ""};
    haarness_source* handle = nullptr;
    call_plugin(name_, api.open, &request, &handle, &info);
    handle_.reset(handle);
    frame_count_ = info.frame_count;
    if (*info.notice != '\0') notify(fmt::format("{}: {}", name_, info.notice));
  }

  int64_t frame_count() const override { return frame_count_; }

  std::optional<Picture> next() override {
    haarness_picture picture{sizeof picture, 0, {}, 0};
    call_plugin(name_, api_.next, handle_.get(), &picture);
    if (picture.end != 0) return std::nullopt;
    if (const auto reason = sdk::size_objection(picture.shape.width, picture.shape.height)) {
      throw Error(Fault::failed, fmt::format("{}: {}", name_, *reason));
    }
    return Picture{Format::of(picture.shape), picture.time_us};
  }

  void read(const Buffer& luma) override { call_plugin(name_, api_.read, handle_.get(), &luma); }

  const haarness_samples& read_samples(bool /*colour*/) override {
    if (samples_.model == 0)
      throw Error(Fault::failed, name_ + ": the decoder gives only 8-bit gray");
    return samples_;
  }

 private:
  const haarness_source_api& api_;
  std::string name_;
  haarness_samples samples_{};
  std::unique_ptr<haarness_source, void (*)(haarness_source*)> handle_;
  int64_t frame_count_ = 0;
};

std::unique_ptr<Source> open_source(const InputPath& input, const Registry& registry, int threads,
                                    const SourceOptions& options, const Notify& notify,
                                    const ShouldStop& should_stop) {
  const auto file = std::make_shared<InputFile>(input.path, input.name, should_stop);
  if (file->peek(1).empty()) throw Error(Fault::damaged, input.name + ": the file is empty");
  if (auto source = try_pgm(file)) return with_options(std::move(source), options);
  if (auto source = try_npy(file)) {
    if (options.rgb) refuse(input.name, "a .npy array has no colour for 'input: rgb'");
    return source;
  }
  if (auto source = try_y4m(file)) return with_options(std::move(source), options);
  const std::string not_built_in = input.name + ": it is not Y4M, PGM or .npy";
  if (input.path.empty() || !file->size_bytes()) {
    throw Error(Fault::failed, not_built_in + ", and other formats cannot be read from a pipe");
  }
  const haarness_source_api* api =
      at_place(not_built_in, [&] { return registry.load(decoder_plugin).source; });
  if (api == nullptr) throw Error(Fault::unavailable, not_built_in + ", and there is no decoder");
  return with_options(std::make_unique<PluginSource>(*api, input, threads, options, notify),
                      options);
}

// What lies beside media in a folder, this program's own results included.
bool is_companion(const fs::path& file) {
  static constexpr std::array<std::string_view, 16> extensions = {
      ".aae", ".csv", ".db",  ".html", ".ini", ".json", ".jsonl", ".log",
      ".md",  ".npy", ".srt", ".txt",  ".xml", ".xmp",  ".yaml",  ".yml"};
  return file.filename().string().starts_with('.') ||
         std::ranges::count(extensions, lower_extension(file)) > 0;
}

std::vector<std::string> media_in(const fs::path& folder, std::error_code& error) {
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    std::error_code broken_link;
    const bool is_file = entry.is_regular_file(broken_link) || broken_link;
    if (is_file && !is_companion(entry)) names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

void add_folder(const ConfigNode& folder, std::vector<InputPath>& inputs) {
  std::error_code error;
  const std::vector<std::string> names = media_in(folder.path(), error);
  if (names.empty()) {
    refuse(folder.place,
           fmt::format("{}: {}", folder.text,
                       error ? error.message() : "the folder has no videos or images"));
  }
  for (const std::string& name : names) {
    inputs.push_back({fs::path(folder.text) / name, folder.path() / name});
  }
}

[[noreturn]] void refuse_missing(const ConfigNode& source, const std::error_code& error) {
  std::error_code unreadable;
  const std::string hint =
      suggest_name(source.path().filename().string(),
                   media_in(fs::absolute(source.path()).parent_path(), unreadable));
  refuse(source.place, fmt::format("{}: {}{}", source.path().string(), error.message(),
                                   hint.ends_with("'?") ? hint : ""));
}

}  // namespace

std::vector<InputPath> list_inputs(std::span<const ConfigNode> sources) {
  std::vector<InputPath> inputs;
  for (const ConfigNode& source : sources) {
    std::error_code error;
    const fs::file_status status = fs::status(source.path(), error);
    const bool is_live =
        source.text.starts_with("camera:") || source.text.find("://") != std::string::npos;
    // On the command line, `stdin` is a name like any other if there is such a file.
    if (source.text == "-" || (source.text == "stdin" && error)) {
      inputs.push_back({"stdin", {}});
    } else if ((error && is_live) || source.text.starts_with("/dev/video")) {
      // The address is left out, as it may hold a password.
      refuse(source.place,
             "cameras and network streams are not supported; pipe one in as Y4M, with "
             "`ffmpeg -i ADDRESS -f yuv4mpegpipe - | haarness run CONFIG -`");
    } else if (error) {
      refuse_missing(source, error);
    } else if (fs::is_directory(status)) {
      add_folder(source, inputs);
    } else {
      inputs.push_back({source.text, source.path()});
    }
  }
  if (inputs.empty()) {
    throw Error(Fault::usage, "there is no input; name one after CONFIG, or set 'source:' in it");
  }
  return inputs;
}

std::vector<Input> file_inputs(std::span<const InputPath> paths, const Registry& registry,
                               int threads, const SourceOptions& options, const Notify& notify) {
  std::vector<Input> inputs;
  for (const InputPath& input : paths) {
    inputs.push_back({input.name, [=, &registry](const ShouldStop& should_stop) {
                        return open_source(input, registry, threads, options, notify, should_stop);
                      }});
  }
  return inputs;
}

}  // namespace haarness
