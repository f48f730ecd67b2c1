// Sums along rows and down columns, in one pass over the image. Each group finds those of its tile,
// and a second launch adds the tiles' parts in order.

enum { parts_in_flight = 8 };

// row_parts has a row for each span, and column_parts one for each band.
KERNEL_OF_FOUR sum_tiles(GLOBAL const u8* image, GLOBAL Sum* row_parts, GLOBAL Sum* column_parts,
                         const TileArguments a) {
  SHARED u64 scratch[scan_scratch];
  SHARED Sum staged[group_warps][staged_columns];
  let_next_start();
  const TilePlace tile = own_tile(a);
  const int t = thread_index(), warp = t / warp_size;
  Sum columns[lane_columns] = {0};
  LaneElements next = load_lane(image, a.image, tile, tile.y + warp);
  ROLLED for (u32 top = tile.y; top < (u32)tile.bottom; top += group_warps) {
    const u32 y = top + warp;
    const LaneElements lane = next;
    next = load_lane(image, a.image, tile, y + group_warps);
    Sum row = 0;
    UNROLL for (int i = 0; i < lane_columns; ++i) {
      const Sum term = term_of(&lane, i, a.squared);
      columns[i] += term;
      row += term;
    }
    row = sum_in(scan_warps(fold_sum, sum_bits(row), 0, scratch));
    if (a.by_row && lane_index() == warp_size - 1 && y < (u32)tile.bottom) {
      row_parts[(u64)tile.span * a.image.height + y] = row;
    }
  }
  UNROLL for (int i = 0; i < lane_columns; ++i) {
    staged[warp][staged_at(lane_index() * lane_columns) + i] = columns[i];
  }
  group_barrier();
  Sum column = 0;
  UNROLL for (int i = 0; i < group_warps; ++i) column += staged[i][staged_at(t)];
  if (a.by_column && t < a.image.width - tile.x) {
    column_parts[(u64)tile.band * a.image.width + tile.x + t] = column;
  }
}

// A thread takes one row of the image, or one column.
KERNEL add_parts(GLOBAL Sum* row_parts, GLOBAL Sum* column_parts, GLOBAL u8* row_sums,
                 GLOBAL u8* column_sums, const PartsArguments a) {
  let_next_start();
  const bool by_row = launch_index() < (u32)a.by_row.width;
  const Parts parts = by_row ? a.by_row : a.by_column;
  const u32 index = launch_index() - (by_row ? 0 : a.by_row.width);
  await_previous();
  if (index >= (u32)parts.width) return;
  GLOBAL Sum* own = (by_row ? row_parts : column_parts) + index;
  Sum total = 0;
  ROLLED for (int first = 0; first < parts.count; first += parts_in_flight) {
    Sum terms[parts_in_flight];
    UNROLL for (int i = 0; i < parts_in_flight; ++i) {
      terms[i] = first + i < parts.count ? own[(u64)(first + i) * parts.width] : 0;
    }
    UNROLL for (int i = 0; i < parts_in_flight; ++i) {
      if (a.running && first + i < parts.count) own[(u64)(first + i) * parts.width] = total;
      total += terms[i];
    }
  }
  if (a.running) return;
  ((GLOBAL Sum*)((by_row ? row_sums : column_sums) + parts.offset_bytes))[index] = total;
}
