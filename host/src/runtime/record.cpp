#include "runtime/record.hpp"

#include "stages/json.hpp"

namespace haarness {

Json Record::to_json() const {
  const BoundPipeline& pipeline = *frame->pipeline;
  Json record;
  record["source"] = source;
  record["frame"] = index;
  record["time"] = static_cast<double>(time_us) / 1e6;
  record["width"] = pipeline.format.width;
  record["height"] = pipeline.format.height;
  if (pipeline.states_bits) record["bits"] = pipeline.format.bits;
  for (size_t step = 0; step < pipeline.bindings.size(); ++step) {
    const Binding& binding = pipeline.bindings[step];
    if (binding.report) binding.report(frame->values, record[pipeline.names[step]]);
  }
  return record;
}

std::string Record::to_json_line() const { return json_text(to_json()) + '\n'; }

}  // namespace haarness
