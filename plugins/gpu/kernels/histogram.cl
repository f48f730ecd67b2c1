// Each group counts its share of the pixels in local memory, and adds what it found to the result.

// There are few groups, so each must keep many loads in flight.
enum { runs_in_flight = 4 };

INLINE void count_run(const Run* run, LOCAL u32* counts) {
  UNROLL for (int i = 0; i < run_pixels; ++i) atomic_add(&counts[pixel_of(run, i)], 1);
}

KERNEL clear_bins(GLOBAL u8* memory, const Rows bins) {
  let_next_start();
  ((GLOBAL u32*)(memory + bins.offset_bytes))[thread_index()] = 0;
}

KERNEL count_levels(GLOBAL const u8* image, GLOBAL u8* bins, const Transform rows) {
  SHARED u32 counts[gray_levels];
  counts[thread_index()] = 0;
  group_barrier();
  // An image in one aligned piece has a loop of its own, but for a short last run.
  GLOBAL const u8* pixels = pixel_at(image, rows.from, 0, 0);
  const bool simple = rows.from.height == 1 && (size_t)pixels % run_pixels == 0;
  const u32 whole = simple ? rows.from.width / run_pixels : 0;
  const u32 threads = group_count() * group_size;
  Run runs[runs_in_flight];
  UNROLL for (int i = 0; i < runs_in_flight; ++i) {
    const u32 index = first_run() + i * threads;
    if (index < whole) load_aligned_run(pixels + index * run_pixels, &runs[i]);
  }
  ROLLED for (u32 index = first_run(); index < whole;) {
    UNROLL for (int i = 0; i < runs_in_flight; ++i, index += threads) {
      if (index < whole) count_run(&runs[i], counts);
      const u32 ahead = index + runs_in_flight * threads;
      if (ahead < whole) load_aligned_run(pixels + ahead * run_pixels, &runs[i]);
    }
  }
  ROLLED for (u32 index = whole + first_run(); index < run_count(rows.from); index += threads) {
    const Run run = load_run(image, rows.from, index);
    count_run(&run, counts);
    // The pixels that a short run lacks were counted as 0.
    if (run.count < run_pixels) atomic_add(&counts[0], run.count - run_pixels);
  }
  group_barrier();
  const u32 count = counts[thread_index()];
  await_previous();
  if (count != 0) atomic_add((GLOBAL u32*)(bins + rows.to.offset_bytes) + thread_index(), count);
}
