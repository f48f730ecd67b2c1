#include <fmt/format.h>
#include <gtest/gtest.h>

#include <fstream>
#include <sstream>

#include "config/config.hpp"
#include "config/yaml.hpp"
#include "graph/ops.hpp"
#include "runtime/pipeline.hpp"

namespace haarness {
namespace {

std::string table_of(std::span<const Option> options) {
  if (options.empty()) return {};
  std::string table = "| option | value | default | meaning |\n|---|---|---|---|\n";
  for (const Option& option : options) {
    table += fmt::format("| `{}` | {} | {} | {} |\n", option.name, option.expects(),
                         option.required ? "required" : option.fallback, option.help);
  }
  return table + "\n";
}

std::string reference_page() {
  std::ostringstream page;
  page << std::ifstream(HAARNESS_DOCS_DIR "/configuration.md").rdbuf();
  return page.str();
}

TEST(ReferencePage, GivesEachStageAsDeclared) {
  const std::string page = reference_page();
  Names sections = {table_of(common_options()), table_of(source_options())};
  for (const StageType& type : stage_types()) {
    sections.push_back(
        fmt::format("### `{}`\n\n{}\n\n{}", type.name, type.summary, table_of(own_options(type))));
  }
  for (const std::string& section : sections) {
    EXPECT_NE(page.find(section), std::string::npos) << "docs/configuration.md needs:\n" << section;
  }
}

TEST(ReferencePage, GivesTheLimits) {
  const std::string page = reference_page();
  for (const size_t limit :
       {max_yaml_bytes, max_yaml_depth, max_yaml_values, max_stages, size_t{max_cells},
        size_t{HAARNESS_MAX_SIDE}, size_t{HAARNESS_MAX_PIXELS}}) {
    EXPECT_NE(page.find(fmt::format(" | {} |", limit)), std::string::npos) << limit;
  }
}

}  // namespace
}  // namespace haarness
