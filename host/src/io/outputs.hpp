#pragma once

#include <deque>
#include <filesystem>
#include <span>
#include <vector>

#include "io/claims.hpp"
#include "io/file.hpp"
#include "runtime/record.hpp"

namespace haarness {

// Everything that a run writes: its records, and the arrays that stages save. No file is touched
// before the first record, so a run that cannot start leaves earlier results as they were.
class Outputs {
 public:
  // No outputs means standard output. Throws a usage error for a path that is of an unknown format,
  // is an input, or would get several results. The pipeline must outlive this.
  Outputs(std::span<const ConfigNode> outputs, const Pipeline& pipeline,
          std::span<const InputPath> inputs);

  bool uses_standard_output() const;

  void write(const Record& record);
  void close();

 private:
  // One array of one step.
  struct Save {
    const ConfigNode* pattern;
    size_t step;
    size_t array;
    std::string table;  // for an image, the step's name
  };

  void add_output(const ConfigNode& output);
  void add_saves(const Step& step, size_t index);
  void check_types(const Record& record) const;
  void open(const Record& first);
  void save(const Save& save, const Record& record);

  Claims claims_;
  std::vector<std::filesystem::path> paths_;
  std::vector<Save> saves_;
  std::deque<OutputFile> files_;
};

}  // namespace haarness
