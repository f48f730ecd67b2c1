// The early stages, while many windows are left: a lane for each window.
//
// Survivors wait in 32 bins, one for each bank of local memory, and a lane only takes windows from
// its own. However they are scattered, the lanes of a warp therefore never meet in a bank.

// A stage reads one list and fills the other. It reads one of three sets of counts, fills the next
// and clears the third, so a stage needs a single barrier.
typedef struct {
  LOCAL u16* lists;  // 2 x capacity ids; a list's row r holds each bin's r-th
  LOCAL u32* counts;
  int capacity;
} Bins;

INLINE LOCAL u16* list_for(Bins bins, int stage) { return bins.lists + stage % 2 * bins.capacity; }
INLINE LOCAL u32* counts_for(Bins bins, int stage) { return bins.counts + stage % 3 * warp_size; }

INLINE void add_to_bin(Bins bins, int stage, u32 id) {
  const u32 bin = id % warp_size;
  list_for(bins, stage)[atomic_add(counts_for(bins, stage) + bin, 1) * warp_size + bin] = id;
}

// How many of the bits directly below `bit` are set.
INLINE int run_below(u32 bits, int bit) { return clz(~(bits << 1 << (31 - bit))); }

// Decides the first stage for every window, bins those that pass and publishes those that fail, a
// word for each row. Rule 7 drops a window here if its run of failures starts inside the tile, and
// otherwise in mark_skipped. For Haar, the norms come in as sums of squares.
INLINE void decide_first_stage(Search search, Bins bins, Tile tile, DetectArguments a,
                               GLOBAL u32* failures, int failures_pitch) {
  const Stage stage = search.stages[0];
  const int lane = lane_index();
  ROLLED for (int top = 0; top < tile.rows; top += group_warps * thread_windows) {
    const int row = top + warp_index() * thread_windows;
    Window windows[thread_windows];
    u32 live = 0;
    UNROLL for (int w = 0; w < thread_windows; ++w) {
      windows[w] = window_at(search, lane, 0);
      if (row + w >= tile.rows) continue;
      windows[w] = window_at(search, lane, row + w);
#if HAAR
      LOCAL float* norm = search.norms + id_of(search, lane, row + w);
      *norm = windows[w].norm = norm_of(a, inner_sum(search, windows[w]), as_uint(*norm));
#endif
      if (lane < tile.columns && windows[w].norm != 0) live |= 1 << w;
    }
    const int together = row < tile.rows ? thread_windows : 0;
    const u32 passed = decide_wide(search, windows, live, together, 0, stage);
    UNROLL for (int w = 0; w < thread_windows; ++w) {
      const u32 failed = warp_ballot((live & ~passed) >> w & 1, (LOCAL u32*)list_for(bins, 0));
      if (lane == 0 && row + w < tile.rows) failures[(row + w) * failures_pitch] = failed;
      const int run = run_below(failed, lane);
      if ((passed >> w & 1) && (run % 2 == 0 || run == lane)) {
        add_to_bin(bins, 1, id_of(search, lane, row + w));
      }
    }
  }
}

// Decides a later stage for the first `rows` rows of its bins.
INLINE void decide_binned(Search search, Bins bins, int rows, int index, Stage stage) {
  const int lane = lane_index();
  const int count = counts_for(bins, index)[lane];
  if (thread_index() < warp_size) counts_for(bins, index + 2)[lane] = 0;
  // Each warp takes an even share of the rows, but at least two, since they share the constants.
  const int share = max((rows + group_warps - 1) / group_warps, 2);
  const int end = min((warp_index() + 1) * share, rows);
  ROLLED for (int row = warp_index() * share; row < end; row += thread_windows) {
    const int together = min(end - row, (int)thread_windows);
    Window windows[thread_windows] = {{0}};
    u32 ids[thread_windows], live = 0;
    UNROLL for (int w = 0; w < thread_windows; ++w) {
      if (w >= together) continue;
      ids[w] = lane;  // an idle lane keeps to its own bank
      if (row + w < count) {
        ids[w] = list_for(bins, index)[(row + w) * warp_size + lane];
        live |= 1 << w;
      }
      windows[w] = window_of(search, ids[w]);
    }
    const u32 passed = decide_wide(search, windows, live, together, index, stage);
    UNROLL for (int w = 0; w < thread_windows; ++w) {
      if (passed >> w & 1) add_to_bin(bins, index + 1, ids[w]);
    }
  }
}

// Decides stages from the second on while the bins are the faster way, but never the last. Returns
// the next stage, and in *count how many windows wait for it.
INLINE int run_binned_stages(Search search, Bins bins, DetectArguments a, int* count) {
  const int last = a.stage_count - 1;
  ROLLED for (int next = 1;; ++next) {
    const Stage stage = search.stages[min(next, last)];
    const int rows = max_of_32(counts_for(bins, next));
    *count = sum_of_32(counts_for(bins, next));
    const bool slower = next >= search.layout->wide_stage_count && next < a.chunked_stages;
    if (next >= last || *count <= rows * stage.least_fill || slower) return next;
    decide_binned(search, bins, rows, next, stage);
    group_barrier();
  }
}

// Empties the stage's bins into the other list, without gaps. *pooled starts at 0.
INLINE void pool_bins(Bins bins, int stage, LOCAL u32* pooled) {
  const int count = counts_for(bins, stage)[lane_index()];
  ROLLED for (int i = thread_index(); i < count * warp_size; i += group_size) {
    list_for(bins, stage + 1)[atomic_add(pooled, 1)] = list_for(bins, stage)[i];
  }
}
