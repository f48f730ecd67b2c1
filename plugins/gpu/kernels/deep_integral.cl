// Tables of U16 and F32 images. tile_sums.cl finds what lies left of each tile's rows and above its
// columns, and with those the tiles are independent. An upright entry is made by additions alone,
// so a NaN or an infinity reaches only the entries that cover it.

enum { rows_in_flight = 6, diagonal_slices = group_size / group_diagonals };

INLINE GLOBAL Sum* table_entry(GLOBAL u8* memory, Rows table, int x, int y) {
  return (GLOBAL Sum*)pixel_at(memory, table, 0, y) + x;
}

// The entry above the thread's column of the tile.
INLINE Sum entry_above(GLOBAL const Sum* lefts, GLOBAL const Sum* aboves, Rows image,
                       TilePlace tile, LOCAL u64* scratch) {
  const int t = thread_index();
  const Sum above = t < image.width - tile.x ? aboves[tile.x + t] : 0;
  Sum corner = 0;
  for (u32 y = t; y < (u32)tile.y; y += group_size) corner += lefts[y];
  Sum entry = sum_in(scan_warps(fold_sum, sum_bits(above), 1, scratch));
  scan_warps(fold_sum, sum_bits(corner), 0, scratch);
  group_barrier();
  UNROLL for (int warp = 0; warp < group_warps; ++warp) {
    entry += sum_in(scratch[warp]);
    if (warp < t / warp_size) entry += sum_in(scratch[group_warps + warp]);
  }
  group_barrier();
  return entry;
}

// Each warp scans a row into local memory; then each thread carries a column down those rows.
KERNEL_OF_FOUR integrate_tiles(GLOBAL const u8* image, GLOBAL const Sum* row_parts,
                               GLOBAL const Sum* column_parts, GLOBAL u8* result,
                               const TileArguments a) {
  SHARED u64 scratch[scan_scratch];
  SHARED Sum staged[group_warps][staged_columns];  // within each lane
  SHARED Sum starts[group_warps][warp_size + 1];   // all that is left of each lane
  const TilePlace tile = own_tile(a);
  const int t = thread_index(), warp = t / warp_size;
  const bool inside = t < a.image.width - tile.x;
  GLOBAL const Sum* lefts = row_parts + (u64)tile.span * a.image.height;
  LaneElements next = load_lane(image, a.image, tile, tile.y + warp);
  await_previous();
  Sum left = warp < tile.bottom - tile.y ? lefts[tile.y + warp] : 0;
  Sum entry =
      entry_above(lefts, column_parts + (u64)tile.band * a.image.width, a.image, tile, scratch);
  if (tile.band == 0 && inside) *table_entry(result, a.table, tile.x + t + 1, 0) = 0;
  if (launch_index() == 0) *table_entry(result, a.table, 0, 0) = 0;

  ROLLED for (u32 top = tile.y; top < (u32)tile.bottom; top += group_warps) {
    const u32 ahead = top + group_warps + warp;
    const LaneElements lane = next;
    const Sum start = left;
    next = load_lane(image, a.image, tile, ahead);
    left = ahead < (u32)tile.bottom ? lefts[ahead] : 0;
    Sum row = 0;
    UNROLL for (int i = 0; i < lane_columns; ++i) {
      row += term_of(&lane, i, a.squared);
      staged[warp][staged_at(lane_index() * lane_columns) + i] = row;
    }
    row = sum_in(scan_warps(fold_sum, sum_bits(row), 0, scratch));
    starts[warp][lane_index() + 1] = start + row;
    if (lane_index() == 0) starts[warp][0] = start;
    group_barrier();
    const int rows = min(tile.bottom - (int)top, (int)group_warps);
    UNROLL for (int r = 0; r < group_warps; ++r) {
      entry += starts[r][t / lane_columns] + staged[r][staged_at(t)];
      if (inside && r < rows) *table_entry(result, a.table, tile.x + t + 1, top + r + 1) = entry;
    }
    if (tile.span == 0 && t < rows) *table_entry(result, a.table, 0, top + t + 1) = 0;
    group_barrier();
  }
}

// tilted.cl's R(x, y), on the diagonal that crosses row 0 at `origin`; 0 from row `end` on. It has
// no branch, so that the loads of several rows overlap.
INLINE Sum diagonal_term(GLOBAL u8* sums, TiltArguments a, int origin, int y, int end) {
  const int x = y < end ? min(max(origin + a.lean * y, 0), a.sums.width - 1) : 0;
  const int row = min(y, end - 1);
  return *table_entry(sums, a.sums, x, row + 1) - *table_entry(sums, a.sums, x, row);
}

// One of the two running sums that tilted.cl derives. A group takes neighbouring diagonals, and
// each thread a slice of one: first to find the slice's total, then to write its entries.
KERNEL sum_diagonals(GLOBAL u8* sums, GLOBAL u8* tilted, const TiltArguments a) {
  SHARED Sum totals[diagonal_slices][group_diagonals];
  const int width = a.sums.width - 1, height = a.sums.height - 1;
  const int slice = thread_index() / group_diagonals, diagonal = thread_index() % group_diagonals;
  const bool first_pass = a.lean < 0;
  const int least = group_index() * group_diagonals - (first_pass ? 1 : height);
  const int most = least + group_diagonals - 1, origin = least + diagonal;
  // Above `top`, the diagonals lie beside the image; from `bottom` on, they have left it.
  const int top = min(max(first_pass ? least - width : -most, 0), height);
  const int bottom = min(first_pass ? most + 1 : width - least, height);
  const int length = (max(bottom - top, 0) + diagonal_slices - 1) / diagonal_slices;
  const int begin = top + slice * length, end = min(begin + length, bottom);

  Sum total = 0;
  ROLLED for (int y = begin; y < end; y += rows_in_flight) {
    UNROLL for (int i = 0; i < rows_in_flight; ++i) {
      total += diagonal_term(sums, a, origin, y + i, end);
    }
  }
  totals[slice][diagonal] = total;
  group_barrier();
  total = first_pass ? *table_entry(sums, a.sums, width, top) : 0;
  for (int i = 0; i < slice; ++i) total += totals[i][diagonal];
  if (first_pass && slice == 0 && origin < width) *table_entry(tilted, a.tilted, origin + 1, 0) = 0;

  ROLLED for (int y = begin; y < end; y += rows_in_flight) {
    Sum terms[rows_in_flight], others[rows_in_flight];
    GLOBAL Sum* entries[rows_in_flight];
    UNROLL for (int i = 0; i < rows_in_flight; ++i) {
      const int x = first_pass ? origin - (y + i) : origin + y + i + 1;
      const bool inside = y + i < end && x >= 0 && x <= width;
      entries[i] = inside ? table_entry(tilted, a.tilted, x, y + i + 1) : 0;
      others[i] = inside && !first_pass ? *entries[i] : 0;
      terms[i] = diagonal_term(sums, a, origin, y + i, end);
    }
    UNROLL for (int i = 0; i < rows_in_flight; ++i) {
      total += terms[i];
      if (entries[i] != 0) *entries[i] = first_pass ? total : others[i] - total;
    }
  }
}
