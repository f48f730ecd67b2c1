// What comes before and after the search of the tiles.

KERNEL clear_hits(GLOBAL Hit* hits, const DetectArguments a) {
  if (thread_index() == 0) hits->level = 0;
}

// Rule 7, now that every tile has published which of its windows fail the first stage.
KERNEL mark_skipped(GLOBAL const BitmapLevel* levels, GLOBAL const u32* bitmap, GLOBAL Hit* hits,
                    const DetectArguments a) {
  const u64 count = min(hits->level, a.capacity);
  for (u64 i = group_index() * group_size + thread_index(); i < count;
       i += group_count() * group_size) {
    GLOBAL Hit* hit = hits + 1 + i;
    const BitmapLevel level = levels[hit->level];
    GLOBAL const u32* failed = bitmap + level.first_word + hit->y / level.step * level.row_words;
    const int column = hit->x / level.step;
    int start = column;
    while (start > 0 && failed[(start - 1) / 32] >> (start - 1) % 32 & 1) --start;
    hit->skipped = (column - start) % 2;
  }
}
