// Running a YAML pipeline on frames that the caller pushes.
#pragma once

#include <haarness/engine.hpp>

#include <optional>

namespace haarness {

struct Record;
class StreamState;

struct StreamOptions {
  std::optional<Engine> engine = {};       // replaces the pipeline's `backend`
  std::vector<std::string> settings = {};  // each as for --set: "faces.min_size=40"
  // The arrays that each push writes: a stage's name, or "NAME.TABLE" where it has several.
  std::vector<std::string> outputs = {};
  std::string source = "stream";  // what records call it
  // As in EngineOptions, for the pipeline's own `backend`.
  std::function<void(const std::string& line)> notify = {};
};

struct PushOptions {
  std::vector<MutableView> outputs = {};  // one for each of StreamOptions::outputs
  View rgb = {};    // for stages with `input: rgb`: the image's type, and three elements a pixel
  double time = 0;  // in seconds, for the record
};

// What the stages found in one frame. It refers to none of the caller's memory, and stays valid
// after later pushes. Each getter throws a usage error unless the stage gives that kind of result.
class HAARNESS_API FrameResults {
 public:
  // The line that `haarness run` would write, without its newline.
  std::string json() const;

  std::vector<Box> boxes(const std::string& stage) const;
  std::vector<Stats> stats(const std::string& stage) const;           // for each cell
  std::vector<Histogram> histograms(const std::string& stage) const;  // as Engine::histograms
  std::vector<RegionStats> regions(const std::string& stage) const;

 private:
  friend class Stream;
  explicit FrameResults(std::shared_ptr<const Record> record) : record_(std::move(record)) {}
  std::shared_ptr<const Record> record_;
};

// One sequence of frames, for one thread at a time. The pipeline's `source` and `outputs` are not
// used, and `save` is refused. Failures throw Error.
class HAARNESS_API Stream {
 public:
  // A YAML file, or the name of a bundled pipeline.
  static Stream open(const std::string& pipeline, const StreamOptions& options = {});
  // Paths in the text start from the working directory.
  static Stream parse(const std::string& yaml, const StreamOptions& options = {});

  Stream(Stream&& other) noexcept;
  Stream& operator=(Stream&& other) noexcept;
  ~Stream();

  // What `outputs` must be for an image of this shape.
  std::vector<Shape> output_shapes(const Shape& image) const;

  // Returns when the frame is done; its memory is then the caller's again. A frame of another size
  // or type is planned for anew, and has no earlier frame to be compared with.
  FrameResults push(const View& image, const PushOptions& options = {});
  // The next frame is frame 0 of a new source.
  void restart();

 private:
  explicit Stream(std::unique_ptr<StreamState> state);
  static std::shared_ptr<EngineState> state_of(const StreamOptions& options);
  std::unique_ptr<StreamState> state_;
};

}  // namespace haarness
