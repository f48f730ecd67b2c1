#include "results/features.hpp"
#include "stages/stage.hpp"

namespace haarness {
namespace {

// In the order of HAARNESS_TABLE_*.
Names table_names() { return {"sum", "squares", "tilted"}; }

Stage configure(const Options& options) {
  Stage stage;
  PerTable<bool> wanted{};
  for (int table = 0; const std::string& name : table_names()) {
    wanted[table] = options.lists("tables", name);
    if (wanted[table++]) stage.tables.push_back(name);
  }
  stage.bind = [wanted](const Site& site) {
    Binding binding;
    for (const ValueId table : share_tables(site.graph, site.image, wanted)) {
      if (table != HAARNESS_ABSENT) binding.arrays.push_back(table);
    }
    return binding;
  };
  return stage;
}

}  // namespace

StageType integral_stage() {
  return {"integral",
          "Makes integral images in OpenCV's layout, one row and column larger than the image.",
          Yield::tables,
          {{.name = "tables",
            .type = Option::Type::names,
            .help = "The tables to make.",
            .fallback = "sum",
            .choices = table_names()}},
          configure};
}

}  // namespace haarness
