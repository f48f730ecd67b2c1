// Each group reduces its share of the pixels; one group then reduces the groups' results.
// An extreme is the least of keys that hold the level (255 less it, for the maximum) above the
// position, so ties go to the first pixel in whatever order the keys meet.

INLINE PartialStats no_stats() {
  const PartialStats none = {0, 0, ~(u64)0, ~(u64)0};
  return none;
}

INLINE void merge_stats(PartialStats* stats, PartialStats other) {
  stats->sum += other.sum;
  stats->squares += other.squares;
  stats->lowest = min(stats->lowest, other.lowest);
  stats->highest = min(stats->highest, other.highest);
}

INLINE void reduce_stats(PartialStats* stats, LOCAL u64* scratch) {
  stats->sum = group_reduce(fold_add, stats->sum, scratch);
  stats->squares = group_reduce(fold_add, stats->squares, scratch);
  stats->lowest = group_reduce(fold_min, stats->lowest, scratch);
  stats->highest = group_reduce(fold_min, stats->highest, scratch);
}

INLINE PartialStats stats_of(const Run* run, u32 position) {
  u32 sum = 0, squares = 0, lowest = ~0u, highest = ~0u;
  UNROLL for (int i = 0; i < run_pixels / 4; ++i) {
    sum = dot_bytes(run->words[i], 0x01010101, sum);
    squares = dot_bytes(run->words[i], run->words[i], squares);
  }
  UNROLL for (int i = 0; i < run_pixels; ++i) {
    if (i < run->count) {
      const u32 key = pixel_of(run, i) << 8 | i;
      lowest = min(lowest, key);
      highest = min(highest, key ^ 0xff00);
    }
  }
  const PartialStats stats = {sum, squares, (u64)(lowest >> 8) << 32 | (position + lowest % 256),
                              (u64)(highest >> 8) << 32 | (position + highest % 256)};
  return stats;
}

KERNEL gather_stats(GLOBAL const u8* memory, GLOBAL PartialStats* partials, const Rows image) {
  SHARED u64 scratch[scan_scratch];
  PartialStats stats = no_stats();
  FOR_EACH_RUN(index, image) {
    const Run run = load_run(memory, image, index);
    merge_stats(&stats, stats_of(&run, run.y * image.width + run.x));
  }
  reduce_stats(&stats, scratch);
  if (thread_index() == 0) partials[group_index()] = stats;
}

KERNEL finish_stats(GLOBAL const PartialStats* partials, GLOBAL u8* memory, const StatsResult a) {
  SHARED u64 scratch[scan_scratch];
  PartialStats stats = no_stats();
  for (int i = thread_index(); i < a.partials; i += group_size) {
    merge_stats(&stats, partials[i]);
  }
  reduce_stats(&stats, scratch);
  if (thread_index() == 0) {
    GLOBAL u64* result = (GLOBAL u64*)(memory + a.offset_bytes);
    for (int field = 0; field < stat_count; ++field) result[field] = 0;
    result[stat_elements] = a.pixels;
    result[stat_sum] = stats.sum;
    result[stat_squares] = stats.squares;
    result[stat_min] = stats.lowest >> 32;
    result[stat_max] = 255 - (stats.highest >> 32);
    result[stat_min_at] = (u32)stats.lowest;
    result[stat_max_at] = (u32)stats.highest;
  }
}
