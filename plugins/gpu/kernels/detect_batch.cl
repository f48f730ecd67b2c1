// The late stages, when few windows are left: the group's threads share out each window's trees.
//
// A batch has up to one window for each thread. That thread owns it, and decides each stage for it
// from the votes or leaves that all threads have found.

typedef struct {
  LOCAL Window* windows;  // the survivors, without gaps
  LOCAL u32* votes;       // 0 between stages
  LOCAL u32* counts;      // two, for alternate stages; 0 between batches
  LOCAL float* leaves;
  int leaf_capacity;  // at least batch_windows
} Batch;

typedef struct {
  Window window;
  bool alive;
  int place;  // in Batch.windows
} Owned;

// Lists the windows that enter a stage, and returns how many there are.
INLINE int regroup(Batch batch, Owned* owned, int stage) {
  if (owned->alive) {
    owned->place = atomic_add(&batch.counts[stage % 2], 1);
    batch.windows[owned->place] = owned->window;
  }
  if (thread_index() == 0) batch.counts[(stage + 1) % 2] = 0;
  group_barrier();
  return batch.counts[stage % 2];
}

#if HAAR
// Each warp takes an equal run of the pairs of a chunk and a window, and so loads few chunks. A
// run is worth its loads only if it has a few windows.
INLINE void decide_by_chunks(Search search, Batch batch, Owned* owned, int count, Stage stage,
                             GLOBAL const Chunk* chunks) {
  const int share = max((stage.chunk_count * count + group_warps - 1) / group_warps,
                        min(count, 4));
  int chunk = 0, first = warp_index() * share;
  ROLLED for (int end = first + share; end > 0 && chunk < stage.chunk_count;
       ++chunk, first -= count, end -= count) {
    if (first >= count) continue;
    vote_chunk(search.tables, batch.windows, batch.votes, max(first, 0), min(end, count),
               chunks + stage.first_chunk + chunk);
  }
  group_barrier();
  if (owned->alive) {
    owned->alive = passes_with(search, owned->window, stage, batch.votes[owned->place]);
    batch.votes[owned->place] = 0;
  }
}
#endif

// A thread takes a pair of a tree and a window. Owners add the leaves in order, in f64, and return
// that sum. `count` is at least 1.
INLINE double decide_by_leaves(Search search, Batch batch, Owned* owned, int count, Stage stage) {
  const int trees_at_once = batch.leaf_capacity / count;
  double sum = 0;
  ROLLED for (int first = 0; first < stage.tree_count; first += trees_at_once) {
    const int pairs = min(trees_at_once, stage.tree_count - first) * count;
    ROLLED for (u32 i = thread_index(); i < pairs; i += group_size) {
      batch.leaves[i] =
          leaf_of(search, batch.windows[i % count], stage.first_tree + first + i / count);
    }
    group_barrier();
    if (owned->alive) {
      ROLLED for (int i = owned->place; i < pairs; i += count) sum += batch.leaves[i];
    }
    group_barrier();
  }
  owned->alive = owned->alive && sum >= stage.threshold;
  return sum;
}

// Decides the stages from `next` on, and returns the owner's score. That takes the last stage's
// leaves, so a cascade's only stage is decided here again.
INLINE double run_batch(Search search, Batch batch, Owned* owned, int next, DetectArguments a,
                        GLOBAL const Chunk* chunks) {
  int stage = min(next, a.stage_count - 1);
  int left = regroup(batch, owned, stage);
#if HAAR
  while (left > 0 && stage < a.chunked_stages) {
    decide_by_chunks(search, batch, owned, left, search.stages[stage], chunks);
    left = regroup(batch, owned, ++stage);
  }
#endif
  double score = 0;
  while (left > 0 && stage < a.stage_count) {
    score = decide_by_leaves(search, batch, owned, left, search.stages[stage]);
    left = regroup(batch, owned, ++stage);
  }
  group_barrier();
  if (thread_index() == 0) batch.counts[stage % 2] = 0;
  group_barrier();
  return score;
}
