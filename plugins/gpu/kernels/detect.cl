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

// The bins' counts come first.
enum { pool_counter = 3 * warp_size, batch_counters, counter_count = batch_counters + 2 };

KERNEL_OF_FOUR search_tiles(
    GLOBAL const u8* __restrict__ pyramid, GLOBAL const Tile* __restrict__ tiles,
    GLOBAL const BitmapLevel* __restrict__ levels, GLOBAL const Stage* __restrict__ stages,
    GLOBAL const Split* __restrict__ splits, GLOBAL const Chunk* __restrict__ chunks,
    GLOBAL u32* global_tables, GLOBAL u32* bitmap, GLOBAL Hit* hits, const DetectArguments a,
    EXTRA_PARAMETERS(DetectConstants)) {
  SHARED Window batch_list[batch_windows];
  SHARED u32 votes[batch_windows];
  SHARED u32 counters[counter_count];
  votes[thread_index()] = 0;
  if (thread_index() < counter_count) counters[thread_index()] = 0;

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

  int count;
  const int next = run_binned_stages(search, bins, a, &count);
  pool_bins(bins, next, &counters[pool_counter]);
  group_barrier();

  const Batch batch = {batch_list, votes, &counters[batch_counters],
                       (LOCAL float*)list_for(bins, next), list_capacity / 2};
  ROLLED for (int first = 0; first < count; first += batch_windows) {
    Owned owned;
    owned.alive = first + thread_index() < count;
    const u32 id = owned.alive ? list_for(bins, next + 1)[first + thread_index()] : 0;
    owned.window = window_of(search, id);
    const double score = run_batch(search, batch, &owned, next, a, chunks + layout->first_chunk);
    if (owned.alive) list_hit(hits, a.capacity, tile, column_of(search, id), id / warp_size, score);
  }
}
