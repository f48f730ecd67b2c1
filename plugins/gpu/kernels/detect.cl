// One group searches one tile of a level with the whole cascade. It builds the tile's tables, runs
// the early stages from bins and the late ones in batches, and lists the windows that are left.

// Fills the tables, and the norms with the windows' sums of squares. The table of squares borrows
// the memory of the table of sums.
INLINE void prepare_tile(Search search, TABLE u32* tables, Tile tile, GLOBAL const u8* pyramid,
                         DetectArguments a) {
  const Table table = {tables, search.layout->pitch, search.layout->odd_columns,
                       (warp_size - 1) * tile.step + a.window_width,
                       (tile.rows - 1) * tile.step + a.window_height};
#if HAAR
  integrate_tile(pyramid + tile.pixels, tile.strip_bytes, table, true);
  ROLLED for (int row = warp_index(); row < tile.rows; row += group_warps) {
    const u32 squares = inner_sum(search, window_at(search, lane_index(), row));
    search.norms[id_of(search, lane_index(), row)] = as_float(squares);
  }
  group_barrier();
#endif
  integrate_tile(pyramid + tile.pixels, tile.strip_bytes, table, false);
#if HAAR
  tilt_tile(table, search.layout->table_words, a.tilted);
#endif
}

INLINE void list_hit(GLOBAL Hit* hits, u32 capacity, Tile tile, int column, int row, double score) {
  const u32 index = atomic_add(&hits->level, 1);
  if (index >= capacity) return;
  GLOBAL Hit* hit = hits + 1 + index;
  hit->level = tile.level;
  hit->x = (tile.column + column) * tile.step;
  hit->y = (tile.row + row) * tile.step;
  hit->score_bits = as_ulong(score);
}

KERNEL_OF_FOUR search_tiles(
    GLOBAL const u8* __restrict__ pyramid, GLOBAL const Tile* __restrict__ tiles,
    GLOBAL const BitmapLevel* __restrict__ levels, GLOBAL const Stage* __restrict__ stages,
    GLOBAL const Split* __restrict__ splits, GLOBAL const Chunk* __restrict__ chunks,
    GLOBAL u32* global_tables, GLOBAL u32* bitmap, GLOBAL Hit* hits, const DetectArguments a,
    EXTRA_PARAMETERS(DetectConstants)) {
  SHARED Window batch_list[batch_windows];
  SHARED u32 votes[batch_windows];
  SHARED u32 counters[3 * warp_size + 3];
  votes[thread_index()] = 0;
  if (thread_index() < 3 * warp_size + 3) counters[thread_index()] = 0;

  const Tile tile = tiles[a.first_tile + group_index()];
  CONSTANT Layout* layout = &LAUNCH_CONSTANTS->layouts[tile.step - 1];
  const int capacity = layout->tile_rows * warp_size;
#if LOCAL_TABLES
  LOCAL u32* tables = launch_memory;
  LOCAL u32* rest = tables + layout->table_words * (1 + a.tilted);
#else
  GLOBAL u32* tables = global_tables + (u64)group_index() * a.group_table_words;
  LOCAL u32* rest = launch_memory;
#endif
  const int list_capacity = max(capacity, 2 * batch_windows);
  const Bins bins = {(LOCAL u16*)rest, counters, list_capacity};
  const Search search = {layout, stages, splits + layout->first_split, tables,
                         (LOCAL float*)rest + list_capacity, layout->pitch * tile.step};
  prepare_tile(search, tables, tile, pyramid, a);

  const BitmapLevel level = levels[tile.level];
  decide_first_stage(search, bins, tile, a,
                     bitmap + level.first_word + tile.row * level.row_words + tile.column / 32,
                     level.row_words);
  group_barrier();

  // The last stage is always left to decide_by_leaves, which gives the score.
  const int last = a.stage_count - 1;
  int next = 1, count;
  ROLLED for (;; ++next) {
    const Stage stage = stages[min(next, last)];
    const int rows = max_of_32(counts_for(bins, next));
    count = sum_of_32(counts_for(bins, next));
    const bool slower = next >= layout->wide_stage_count && next < a.chunked_stages;
    if (next >= last || count <= rows * stage.least_fill || slower) break;
    decide_binned(search, bins, rows, next, stage);
    group_barrier();
  }
  pool_bins(bins, next, &counters[3 * warp_size]);
  group_barrier();

  const Batch batch = {batch_list, votes, &counters[3 * warp_size + 1],
                       (LOCAL float*)list_for(bins, next), list_capacity / 2};
  ROLLED for (int first = 0; first < count; first += batch_windows) {
    Owned owned;
    owned.alive = first + thread_index() < count;
    const u32 id = owned.alive ? list_for(bins, next + 1)[first + thread_index()] : 0;
    owned.window = window_of(search, id);
    int stage = min(next, last);
    int left = regroup(batch, &owned, stage);
#if HAAR
    while (left > 0 && stage < a.chunked_stages) {
      decide_by_chunks(search, batch, &owned, left, stages[stage], chunks + layout->first_chunk);
      left = regroup(batch, &owned, ++stage);
    }
#endif
    double score = 0;
    while (left > 0 && stage <= last) {
      score = decide_by_leaves(search, batch, &owned, left, stages[stage]);
      left = regroup(batch, &owned, ++stage);
    }
    if (owned.alive) list_hit(hits, a.capacity, tile, column_of(search, id), id / warp_size, score);
    group_barrier();
    if (thread_index() == 0) batch.counts[stage % 2] = 0;
    group_barrier();
  }
}
