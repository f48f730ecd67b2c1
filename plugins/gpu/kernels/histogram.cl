// Each group counts its share of the pixels in local memory, and adds what it found to the result.
// Those additions queue up, so the groups are few and as large as the device allows.

KERNEL clear_bins(GLOBAL u8* memory, const Rows bins) {
  await_previous();
  let_next_start();
  ((GLOBAL u32*)(memory + bins.offset_bytes))[thread_index()] = 0;
}

KERNEL_OF_ANY_SIZE count_levels(GLOBAL const u8* image, GLOBAL u8* bins, const Transform rows) {
  SHARED u32 counts[gray_levels];
  const int level = thread_index();
  if (level < gray_levels) counts[level] = 0;
  group_barrier();
  FOR_EACH_RUN(index, rows.from) {
    const Run run = load_run(image, rows.from, index);
    UNROLL for (int i = 0; i < run_pixels; ++i) atomic_add(&counts[pixel_of(&run, i)], 1);
    // The pixels that a short run lacks were counted as 0.
    if (run.count < run_pixels) atomic_add(&counts[0], run.count - run_pixels);
  }
  group_barrier();
  await_previous();
  if (level < gray_levels && counts[level] != 0) {
    atomic_add((GLOBAL u32*)(bins + rows.to.offset_bytes) + level, counts[level]);
  }
}
