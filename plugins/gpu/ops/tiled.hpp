#pragma once

#include "ops/general.hpp"

namespace haarness::gpu {

// An op that starts from the sums of its tiles' rows and columns, in the first two scratch
// memories.
class TiledOp : public Op {
 public:
  TiledOp(const sdk::Node& node, const Uploader& upload, bool by_row, bool by_column)
      : input(node.input()), program_(program_for("tile_sums", node)) {
    // One thread adds up a column's parts, so there should not be many.
    constexpr size_t most_bands = 64;
    const haarness_shape& image = node.input_shape();
    tiles_.spans = divide_up(image.width, tile_columns);
    const size_t bands =
        std::clamp<size_t>(resident_groups(upload.traits()) / tiles_.spans, 1, most_bands);
    tiles_.tile_rows =
        static_cast<int>(round_up(divide_up<size_t>(image.height, bands), group_warps));
    tiles_.bands = divide_up(image.height, tiles_.tile_rows);
    tiles_.by_row = by_row;
    tiles_.by_column = by_column;
    parts_.by_row = {0, by_row ? image.height : 0, tiles_.spans};
    parts_.by_column = {0, by_column ? image.width : 0, tiles_.bands};
  }

  ScratchBytes scratch_bytes() const override {
    const auto bytes = [](const Parts& parts) { return sizeof(u64) * parts.width * parts.count; };
    return {bytes(parts_.by_row), bytes(parts_.by_column)};
  }

 protected:
  size_t tile_count() const { return static_cast<size_t>(tiles_.spans) * tiles_.bands; }

  TileArguments tile_arguments(const Bindings& bindings, const Rows& table, bool squared) const {
    TileArguments a = tiles_;
    a.image = bindings.values[input].rows;
    a.table = table;
    a.squared = squared;
    return a;
  }

  // With neither output, the scratch memories are left with the sums before each tile.
  void record_sums(const Bindings& bindings, bool squared, int row_output, int column_output,
                   std::vector<Launch>& launches) const {
    launches.push_back({program_.c_str(),
                        "sum_tiles",
                        tile_count(),
                        {bindings.values[input].memory, bindings.scratch[0], bindings.scratch[1]},
                        bytes_of(tile_arguments(bindings, {}, squared))});
    const View rows = optional_view(bindings, row_output);
    const View columns = optional_view(bindings, column_output);
    PartsArguments a = parts_;
    a.by_row.offset_bytes = rows.rows.offset_bytes;
    a.by_column.offset_bytes = columns.rows.offset_bytes;
    a.running = row_output == HAARNESS_ABSENT && column_output == HAARNESS_ABSENT;
    launches.push_back({program_.c_str(),
                        "add_parts",
                        groups_for(static_cast<size_t>(a.by_row.width) + a.by_column.width),
                        {bindings.scratch[0], bindings.scratch[1], rows.memory, columns.memory},
                        bytes_of(a)});
    launches.back().starts_early = true;
  }

  int input;

 private:
  std::string program_;
  TileArguments tiles_{};
  PartsArguments parts_{};
};

}  // namespace haarness::gpu
