// Deciding stages: rules 12 and 13 of docs/detection.md.
//
// Stages of stumps add integer votes, which are their leaves quantised. The host bounds the error,
// and the rare sum too close to the threshold to tell is taken again exactly, in f64.

// A tile while it is searched. Window `id` is in row id / 32, and its entry is in bank id % 32.
typedef struct {
  CONSTANT Layout* layout;
  GLOBAL const Stage* stages;
  GLOBAL const Split* splits;
  TABLE const u32* tables;
  LOCAL float* norms;  // by id
  int row_words;       // from one row of windows to the next
} Search;

INLINE u32 id_of(Search search, u32 column, u32 row) {
  return row * warp_size + (row * search.row_words + column) % warp_size;
}

INLINE u32 column_of(Search search, u32 id) {
  return (id - id / warp_size * search.row_words) % warp_size;
}

INLINE Window window_at(Search search, u32 column, u32 row) {
  const Window window = {first_address(search.tables) + 4 * (row * search.row_words + column), 1};
  return window;
}

INLINE Window window_of(Search search, u32 id) {
  Window window = window_at(search, column_of(search, id), id / warp_size);
  if (HAAR) window.norm = search.norms[id];
  return window;
}

INLINE u32 inner_sum(Search search, Window window) {
  CONSTANT u32* at = search.layout->inner_corners;
  return box_sum(search.tables, window, at[0], at[1], at[2], at[3]);
}

INLINE float leaf_of(Search search, Window window, int tree) {
  ROLLED for (GLOBAL const Split* split = search.splits + tree;;) {
    const uint4 ends = *(GLOBAL const uint4*)split->next;
    const bool left = goes_left(search.tables, window, split);
    const u32 next = left ? ends.x : ends.y;
    if (next == 0) return as_float(left ? ends.z : ends.w);
    split = search.splits + next;
  }
}

INLINE bool passes_exactly(Search search, Window window, Stage stage) {
  double sum = 0;
  ROLLED for (int i = 0; i < stage.tree_count; ++i) {
    sum += leaf_of(search, window, stage.first_tree + i);
  }
  return sum >= stage.threshold;
}

INLINE bool passes_with(Search search, Window window, Stage stage, int votes) {
  if (votes < stage.fail_below) return false;
  return votes >= stage.pass_from || passes_exactly(search, window, stage);
}

// Decides a stage for a thread's own windows. Bit w of `live` says that window w is to be decided,
// and of the result that it passes. All lanes have the same `count` of windows, or none.
INLINE u32 decide_wide(Search search, const Window* windows, u32 live, int count, int index,
                       Stage stage) {
  int votes[thread_windows] = {0};
  u32 passed = 0, doubtful = live;
  if (index < search.layout->wide_stage_count) {
    // Each count gets loops of its own.
    const WideStage wide = search.layout->wide_stages[index];
    if (count == 1) vote_wide(search.tables, windows, votes, 1, search.layout, wide, search.splits);
    if (count == 2) vote_wide(search.tables, windows, votes, 2, search.layout, wide, search.splits);
    if (count == 3) vote_wide(search.tables, windows, votes, 3, search.layout, wide, search.splits);
    if (count == 4) vote_wide(search.tables, windows, votes, 4, search.layout, wide, search.splits);
    UNROLL for (int w = 0; w < thread_windows; ++w) {
      if (votes[w] >= stage.pass_from) passed |= 1 << w;
      if (votes[w] < stage.fail_below) doubtful &= ~(1 << w);
    }
  }
  ROLLED for (doubtful &= ~passed; doubtful != 0; doubtful &= doubtful - 1) {
    Window window = windows[0];
    UNROLL for (int w = 1; w < thread_windows; ++w) {
      if (doubtful % (1 << w) == 0) window = windows[w];
    }
    if (passes_exactly(search, window, stage)) passed |= doubtful & -doubtful;
  }
  return passed & live;
}
