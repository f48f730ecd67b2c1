#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "commands.hpp"
#include "config/yaml.hpp"
#include "console.hpp"
#include "io/inputs.hpp"
#include "runtime/runner.hpp"

namespace haarness::cli {
namespace {

constexpr size_t sample_frames = 8;
constexpr size_t most_digests = 100'000;
// Tells `auto` nothing that matters: each backend is named.
constexpr int64_t any_length = 1;

using Images = std::vector<Array>;

std::string_view bytes_of(const Array& array) {
  return {array.plane<const char>()[0], Array::size_bytes(array.shape())};
}

void copy_pixels(const Array& from, const Buffer& to) {
  copy_rows(from.shape(), from.buffer(), to);
}

// The first frames of an input, as long as their format stays the same.
struct Sample {
  Sample(const Input& input, bool with_rgb) {
    const std::unique_ptr<Source> source = input.open([] { return false; });
    while (gray.size() < sample_frames) {
      const std::optional<Picture> picture = source->next();
      if (!picture || (!gray.empty() && picture->format != format)) break;
      format = picture->format;
      source->read(gray.emplace_back(format.shape()).buffer());
      if (with_rgb) source->read_rgb(rgb.emplace_back(format.rgb_shape()).buffer());
    }
    if (gray.empty()) throw Error(Fault::damaged, input.name + ": it holds no frames");
  }

  Format format;
  Images gray;
  Images rgb;
};

// Decoded frames, round and round.
class Replay final : public Source {
 public:
  explicit Replay(const Sample& sample) : sample_(sample) {}
  int64_t frame_count() const override { return 0; }
  std::optional<Picture> next() override {
    index_ = count_++ % sample_.gray.size();
    return Picture{sample_.format};
  }
  void read(const Buffer& luma) override { copy_pixels(sample_.gray[index_], luma); }
  void read_rgb(const Buffer& rgb) override { copy_pixels(sample_.rgb[index_], rgb); }

 private:
  const Sample& sample_;
  size_t count_ = 0;
  size_t index_ = 0;
};

// The inputs one after another, round and round.
class Loop final : public Source {
 public:
  Loop(std::span<const Input> inputs, ShouldStop should_stop)
      : inputs_(inputs), should_stop_(std::move(should_stop)) {}
  int64_t frame_count() const override { return 0; }
  std::optional<Picture> next() override {
    std::optional<Picture> picture = source_ ? source_->next() : std::nullopt;
    // The first input is known to have a frame, so this ends.
    while (!picture) {
      source_ = inputs_[count_++ % inputs_.size()].open(should_stop_);
      picture = source_->next();
    }
    return picture;
  }
  void read(const Buffer& luma) override { source_->read(luma); }
  void read_rgb(const Buffer& rgb) override { source_->read_rgb(rgb); }

 private:
  std::span<const Input> inputs_;
  ShouldStop should_stop_;
  std::unique_ptr<Source> source_;
  size_t count_ = 0;
};

struct Throughput {
  double frames_per_second = 0;
  std::vector<size_t> digests;  // of each frame's record and saved arrays
};

// The clock starts at the first result, which leaves out start-up and planning.
Throughput measure_throughput(const Pipeline& pipeline, Placer& placer, const Input& endless,
                              double seconds) {
  Throughput result;
  Stopwatch stopwatch;
  std::atomic<bool> enough = false;
  const auto deliver = [&](const Record& record) {
    if (enough) return;
    const std::hash<std::string_view> hash;
    size_t digest = hash(record.to_json_line());
    for (const Value& value : std::span(record.frame->values).subspan(1)) {
      if (value.array.buffer().data && !value.missing)
        digest = digest * 31 + hash(bytes_of(value.array));
    }
    if (result.digests.size() < most_digests) result.digests.push_back(digest);
    if (record.index == 0) {
      stopwatch = {};
    } else if (stopwatch.seconds() >= seconds) {
      result.frames_per_second = record.index / stopwatch.seconds();
      enough = true;
    }
  };
  std::string last_line;
  const RunSummary summary = run_pipeline(
      pipeline, placer, {&endless, 1},
      {deliver, [&](const std::string& line) { last_line = line; }, [&] { return enough.load(); }});
  if (summary.bad_inputs > 0) throw Error(Fault::damaged, last_line);
  return result;
}

// Runs each stage as a pipeline of its own, on the images that it would get. Medians, in seconds.
std::vector<double> time_stages(const Pipeline& pipeline, Placer& placer, const Sample& sample,
                                double seconds) {
  std::vector<double> medians;
  std::vector<Images> results;
  for (Step step : pipeline.steps) {
    const Images inputs = step.input < 0 ? sample.gray : results[step.input];
    Images& images = results.emplace_back();
    const bool reads_rgb = step.input == Step::rgb;
    if (!reads_rgb) step.input = Step::source;
    step.keep_arrays = true;
    Format format = Format::of(inputs[0].shape());
    format.bits = sample.format.bits;
    Executor executor({{step}, {.rgb = reads_rgb}}, format, placer, any_length);
    std::vector<double> times;
    const Stopwatch total;
    while (times.empty() || total.seconds() < seconds / pipeline.steps.size()) {
      const std::shared_ptr<Frame> frame = executor.acquire();
      copy_pixels(inputs[times.size() % inputs.size()], frame->image().buffer());
      if (reads_rgb) copy_pixels(sample.rgb[times.size() % inputs.size()], frame->rgb()->buffer());
      const Stopwatch stopwatch;
      executor.submit(0, frame);
      executor.wait(0);
      times.push_back(stopwatch.seconds());
      if (step.type->yields == Yield::image && images.size() < inputs.size()) {
        copy_pixels(frame->array(0), images.emplace_back(frame->array(0).shape()).buffer());
      }
    }
    std::ranges::sort(times);
    medians.push_back(times[(times.size() - 1) / 2]);
  }
  return medians;
}

struct Row {
  std::string backend;
  Throughput decoding;
  Throughput replaying;
  std::vector<double> stage_seconds;
};

// Prints the table, and returns whether all results agree. They are compared with those of the
// backend that got furthest.
bool print_rows(const std::vector<Row>& rows, const Pipeline& pipeline, bool is_exact) {
  const auto length = [](const Row& row) { return row.decoding.digests.size(); };
  const Row& baseline = *std::ranges::max_element(rows, {}, length);
  fmt::print("{:<12} {:>14} {:>14}", "", "frames/s", "frames/s");
  for (size_t step = 0; step < pipeline.steps.size(); ++step) fmt::print(" {:>12}", "ms");
  fmt::print("\n{:<12} {:>14} {:>14}", "backend", "with decoding", "without");
  for (const Step& step : pipeline.steps) fmt::print(" {:>12}", printable(step.name));
  fmt::print("  results\n");
  bool identical = true;
  for (const Row& row : rows) {
    fmt::print("{:<12} {:>14.1f} {:>14.1f}", row.backend, row.decoding.frames_per_second,
               row.replaying.frames_per_second);
    for (const double seconds : row.stage_seconds) fmt::print(" {:>12.3f}", 1e3 * seconds);
    const std::vector<size_t>& digests = row.decoding.digests;
    const size_t same =
        std::ranges::mismatch(digests, baseline.decoding.digests).in1 - digests.begin();
    if (!is_exact) {
      fmt::print("  not compared: sums of floats may round differently\n");
    } else if (same < digests.size()) {
      identical = false;
      fmt::print("  DIFFERENT from {} at frame {}\n", baseline.backend, same);
    } else if (&row == &baseline) {
      fmt::print("  baseline\n");
    } else {
      fmt::print("  identical on {}\n", counted(same, "frame"));
    }
  }
  return identical;
}

// Those on the command line, or else all, each with the settings that the configuration gives it.
std::vector<NamedBackend> contenders(const Registry& registry, const BackendChoice& choice,
                                     bool named_only) {
  if (named_only && !choice.named.empty()) return choice.named;
  std::vector<NamedBackend> all;
  for (const std::string& name : backend_names(registry)) {
    try {
      if (registry.load(name).backend == nullptr) continue;
    } catch (const Error& error) {
      say(fmt::format("skipping {}", error.what()));
      continue;
    }
    const auto named = std::ranges::find(choice.named, name,
                                         [](const NamedBackend& entry) { return entry.name.text; });
    all.push_back(named == choice.named.end() ? NamedBackend{ConfigNode::argument(name, "bench")}
                                              : *named);
  }
  return all;
}

}  // namespace

int bench(const Registry& registry, const std::string& config_name, const Overrides& overrides,
          double seconds) {
  const Config config = read_config(load_yaml(find_config(config_name)), overrides, registry);
  const std::vector<InputPath> paths = list_inputs(config.sources);
  for (const InputPath& input : paths) {
    if (!std::filesystem::is_regular_file(input.path)) {
      refuse(input.name, "bench reads its input many times, so it must be a file");
    }
  }
  BackendChoice choice = config.backend;
  choice.named = contenders(registry, config.backend, !overrides.backend.empty());
  const Notify silent = [](const std::string&) {};
  const Placer all(registry, choice, say);

  const std::vector<Input> inputs =
      file_inputs(paths, registry, overrides.threads, config.pipeline.source, silent);
  const Sample sample(inputs[0], config.pipeline.source.rgb);
  const Input loop{"bench",
                   [&](const ShouldStop& stop) { return std::make_unique<Loop>(inputs, stop); }};
  const Input replay{"bench", [&](const ShouldStop&) { return std::make_unique<Replay>(sample); }};

  std::vector<Row> rows;
  bool any_failed = false;
  for (auto& [name, placer] : all.each_alone()) {
    try {
      say("timing " + Executor(config.pipeline, sample.format, placer, any_length).placement());
      rows.push_back({name, measure_throughput(config.pipeline, placer, loop, seconds),
                      measure_throughput(config.pipeline, placer, replay, seconds),
                      time_stages(config.pipeline, placer, sample, seconds)});
    } catch (const Error& error) {
      if (error.fault() == Fault::usage || error.fault() == Fault::damaged) throw;
      any_failed = any_failed || error.fault() != Fault::unavailable;
      say(fmt::format("skipping {}", error.what()));
    }
  }
  if (rows.empty()) throw Error(Fault::unavailable, "no backend could run the pipeline");
  const bool same = print_rows(rows, config.pipeline, sample.format.type != HAARNESS_F32);
  return same && !any_failed ? done : failed;
}

}  // namespace haarness::cli
