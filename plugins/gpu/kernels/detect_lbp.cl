// LBP features: rule 11 of docs/detection.md.

// The subset is the eight words from words[subset].
INLINE bool in_subset(TABLE const u32* tables, Window window, const u32 columns[4],
                      const u32 rows[4], GLOBAL const u32* words, u32 subset) {
  u32 spans[4][3];  // sums from the table's top, between neighbouring columns
  UNROLL for (int y = 0; y < 4; ++y) {
    const Window row = {window.address + rows[y], 0};
    u32 corners[4];
    UNROLL for (int x = 0; x < 4; ++x) corners[x] = corner(tables, row, columns[x]);
    UNROLL for (int x = 0; x < 3; ++x) spans[y][x] = corners[x + 1] - corners[x];
  }
  // Sums are below 2^31, so the sign of a difference says which is less.
  const u32 below_centre = spans[2][1] - spans[1][1] - 1;
  u32 code = 0;
  UNROLL for (int i = 0; i < 8; ++i) {
    const int x = 0x00122210 >> 4 * i & 3, y = 0x12221000 >> 4 * i & 3;  // clockwise
    code = code << 1 | (below_centre - spans[y + 1][x] + spans[y][x]) >> 31;
  }
  return words[subset + code / 32] >> code % 32 & 1;
}

INLINE bool goes_left(TABLE const u32* tables, Window window, GLOBAL const Split* split) {
  GLOBAL const uint4* feature = (GLOBAL const uint4*)split->feature;
  const uint4 x = feature[0], y = feature[1];
  const u32 columns[4] = {x.x, x.y, x.z, x.w}, rows[4] = {y.x, y.y, y.z, y.w};
  return in_subset(tables, window, columns, rows, split->feature, 8);
}

// Adds a stage's votes for each of the thread's windows. A stump is four pairs of a column and a
// row, then where its subset is, in words from the first split, and its vote.
INLINE void vote_wide(TABLE const u32* tables, const Window* windows, int* votes,
                      const int window_count, CONSTANT Layout* layout, WideStage stage,
                      GLOBAL const Split* splits) {
  CONSTANT Pair* stump = layout->pairs + stage.first_pair[0];
  ROLLED for (int left = stage.counts[0]; left > 0; --left, stump += 5) {
    u32 columns[4], rows[4];
    UNROLL for (int i = 0; i < 4; ++i) {
      const Pair line = stump[i];
      columns[i] = line.first;
      rows[i] = line.second;
    }
    const Pair last = stump[4];
    UNROLL for (int w = 0; w < thread_windows; ++w) {
      if (w >= window_count) continue;
      if (in_subset(tables, windows[w], columns, rows, (GLOBAL const u32*)splits, last.first)) {
        votes[w] += last.second;
      }
    }
  }
}
