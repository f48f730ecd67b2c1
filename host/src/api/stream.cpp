#include <fmt/format.h>
#include <haarness/stream.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include "api/engine_state.hpp"
#include "config/config.hpp"
#include "config/yaml.hpp"
#include "runtime/record.hpp"

namespace haarness {
namespace {

// One array of one step.
struct Output {
  std::string name;
  size_t step;
  size_t array;

  ValueId value(const BoundPipeline& pipeline) const {
    return pipeline.bindings[step].arrays[array];
  }
};

std::vector<Output> all_outputs(const Pipeline& pipeline) {
  std::vector<Output> outputs;
  for (size_t index = 0; const Step& step : pipeline.steps) {
    const Names& tables = step.stage.tables;
    if (step.type->yields == Yield::image || tables.size() == 1)
      outputs.push_back({step.name, index, 0});
    for (size_t table = 0; table < tables.size(); ++table) {
      outputs.push_back({step.name + "." + tables[table], index, table});
    }
    ++index;
  }
  return outputs;
}

bool is_carried(const BoundPipeline& bound, ValueId value) {
  return std::ranges::count(bound.carries, value, &Carry::from) > 0;
}

// Not if it is an input, or must outlive the push for a later frame or for the record.
bool can_write_directly(const BoundPipeline& bound, const Output& output) {
  const ValueId value = output.value(bound);
  return value != first_image && !is_carried(bound, value) && !bound.bindings[output.step].report;
}

// A record, and the text that it points to.
struct NamedRecord : Record {
  std::string name;
};

template <class Item>
std::vector<Item> result_of(const Record& record, const std::string& stage, const char* kind) {
  const BoundPipeline& pipeline = *record.frame->pipeline;
  const Binding& binding = pipeline.bindings[find_name(ConfigNode::argument(stage, kind),
                                                       pipeline.names, "no stage is named")];
  std::any result = binding.result ? binding.result(record.frame->values) : std::any();
  auto* items = std::any_cast<std::vector<Item>>(&result);
  if (items == nullptr) refuse("{0}: the stage '{1}' gives no {0}", kind, stage);
  return std::move(*items);
}

}  // namespace

class StreamState {
 public:
  StreamState(const ConfigNode& root, const StreamOptions& options,
              std::shared_ptr<EngineState> engine)
      : engine_(std::move(engine)), source_(options.source) {
    const Registry registry = engine_ ? engine_->registry() : Registry::standard();
    Overrides overrides;
    overrides.settings = options.settings;
    Config config = read_config(root, overrides, registry);
    pipeline_ = std::move(config.pipeline);
    for (const Step& step : pipeline_.steps) {
      if (step.save)
        refuse(step.save->place, "a Stream writes no files; use StreamOptions::outputs");
    }
    const std::vector<Output> offered = all_outputs(pipeline_);
    for (const std::string& name : options.outputs) {
      outputs_.push_back(offered[find_name(ConfigNode::argument(name, "Stream"), names_of(offered),
                                           "no stage gives an array named")]);
      pipeline_.steps[outputs_.back().step].keep_arrays = true;
    }
    if (!engine_) engine_ = std::make_shared<EngineState>(registry, config.backend, options.notify);
  }

  std::vector<Shape> output_shapes(const Shape& image) const {
    const BoundPipeline bound(pipeline_, Format::of(image));
    std::vector<Shape> shapes;
    shapes.reserve(outputs_.size());
    for (const Output& output : outputs_)
      shapes.push_back(bound.graph.values[output.value(bound)].shape);
    return shapes;
  }

  void restart() { index_ = 0; }

  std::shared_ptr<const Record> push(const View& image, const PushOptions& options) {
    Executor& executor = prepare(image, options);
    const BoundPipeline& bound = executor.pipeline();
    const std::shared_ptr<Frame> frame = executor.acquire();
    lend_image(bound, image, frame->values[first_image]);
    if (bound.rgb != HAARNESS_ABSENT) frame->values[bound.rgb].buffer = options.rgb.buffer;
    for (size_t index = 0; index < outputs_.size(); ++index) {
      if (!can_write_directly(bound, outputs_[index])) continue;
      frame->values[outputs_[index].value(bound)].buffer = options.outputs[index].buffer;
    }

    // No frame is compared with one that failed.
    if (!std::exchange(last_push_finished_, false) || index_ == 0) executor.forget_earlier_frames();
    executor.submit(0, frame);
    executor.wait(0);
    last_push_finished_ = true;

    for (size_t index = 0; index < outputs_.size(); ++index) {
      const Buffer& written = frame->values[outputs_[index].value(bound)].buffer;
      const MutableView& wanted = options.outputs[index];
      if (written.data != wanted.buffer.data ||
          written.offset_bytes != wanted.buffer.offset_bytes) {
        engine_->copy({wanted.shape, written}, wanted.buffer);
      }
    }
    return record_of(frame, options.time);
  }

 private:
  // Checks the views, and plans if the image is of a new kind.
  Executor& prepare(const View& image, const PushOptions& options) {
    if (!image) refuse("the image is missing");
    if (!std::isless(std::abs(options.time), 1e12))
      refuse("the time is {}; it must be in seconds", options.time);
    if (options.outputs.size() != outputs_.size()) {
      refuse("{} outputs are given, but the stream was opened with {}", options.outputs.size(),
             outputs_.size());
    }
    std::vector<Argument> arguments = {{"the image", image}, {"the rgb image", options.rgb}};
    for (size_t index = 0; index < outputs_.size(); ++index) {
      arguments.emplace_back(outputs_[index].name.c_str(), options.outputs[index]);
    }
    check_arguments(arguments, engine_->device_memory());

    const Format format = Format::of(image.shape);
    if (!executor_ || executor_->format() != format) {
      executor_ = engine_->with_placer([&](Placer& placer) {
        return std::make_unique<Executor>(pipeline_, format, placer, unknown_length_frames);
      });
    }
    const BoundPipeline& bound = executor_->pipeline();
    if (bound.rgb != HAARNESS_ABSENT) check_shape(arguments[1], format.rgb_shape());
    for (size_t index = 0; index < outputs_.size(); ++index) {
      check_shape(arguments[2 + index], bound.graph.values[outputs_[index].value(bound)].shape);
    }
    return *executor_;
  }

  // The caller may write over its image, so one that a later frame is compared with is copied.
  void lend_image(const BoundPipeline& bound, const View& image, Value& value) const {
    if (!is_carried(bound, first_image)) {
      value.buffer = image.buffer;
      return;
    }
    if (is_on_device(image.buffer) && !is_on_device(value.buffer)) {
      value.own(engine_->allocate(image.shape, image.buffer.memory));
    }
    engine_->copy(image, value.buffer);
  }

  std::shared_ptr<const Record> record_of(const std::shared_ptr<Frame>& frame, double time) {
    const auto record = std::make_shared<NamedRecord>();
    record->name = source_;
    record->source = record->name;
    record->index = index_++;
    record->time_us = std::llround(time * 1e6);
    record->frame = frame;
    return record;
  }

  std::shared_ptr<EngineState> engine_;
  std::string source_;
  Pipeline pipeline_;
  std::vector<Output> outputs_;
  std::unique_ptr<Executor> executor_;
  int64_t index_ = 0;
  bool last_push_finished_ = true;
};

std::string FrameResults::json() const {
  std::string line = record_->to_json_line();
  line.pop_back();
  return line;
}

std::vector<Box> FrameResults::boxes(const std::string& stage) const {
  return result_of<Box>(*record_, stage, "boxes");
}
std::vector<Stats> FrameResults::stats(const std::string& stage) const {
  return result_of<Stats>(*record_, stage, "stats");
}
std::vector<Histogram> FrameResults::histograms(const std::string& stage) const {
  return result_of<Histogram>(*record_, stage, "histograms");
}
std::vector<RegionStats> FrameResults::regions(const std::string& stage) const {
  return result_of<RegionStats>(*record_, stage, "regions");
}

std::shared_ptr<EngineState> Stream::state_of(const StreamOptions& options) {
  return options.engine ? options.engine->state_ : nullptr;
}

Stream Stream::open(const std::string& pipeline, const StreamOptions& options) {
  return Stream(
      std::make_unique<StreamState>(load_yaml(find_config(pipeline)), options, state_of(options)));
}

Stream Stream::parse(const std::string& yaml, const StreamOptions& options) {
  return Stream(
      std::make_unique<StreamState>(parse_yaml(yaml, "pipeline"), options, state_of(options)));
}

Stream::Stream(std::unique_ptr<StreamState> state) : state_(std::move(state)) {}
Stream::Stream(Stream&& other) noexcept = default;
Stream& Stream::operator=(Stream&& other) noexcept = default;
Stream::~Stream() = default;

std::vector<Shape> Stream::output_shapes(const Shape& image) const {
  return state_->output_shapes(image);
}

FrameResults Stream::push(const View& image, const PushOptions& options) {
  return FrameResults(at_place("push", [&] { return state_->push(image, options); }));
}

void Stream::restart() { state_->restart(); }

}  // namespace haarness
