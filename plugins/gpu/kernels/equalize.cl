// Each group derives the table of new levels from the histogram, and maps its share of the pixels.

KERNEL equalize(GLOBAL const u8* image, GLOBAL const u32* bins, GLOBAL u8* result,
                const Transform rows) {
  SHARED u32 scratch[scan_scratch];
  SHARED u8 new_levels[gray_levels];
  const u32 level = thread_index();
  const u32 count = bins[level];
  const u32 darkest = group_reduce(fold_min, count != 0 ? level : gray_levels, scratch);
  const u32 counted = level > darkest ? count : 0;
  u32 between = counted, brighter = 0;
  group_prefixes(&between, &brighter, 1, scratch);
  // OpenCL's f32 division may be inexact. An f64 quotient of f32 values rounds to the exact one.
  // Compilers know that too, and divide in f32 unless the divisor is volatile.
  volatile double divisor = (float)max(brighter, 1u);
  const float scale = (float)(255.0 / divisor);
  new_levels[level] = brighter == 0 ? darkest : (u32)rint((float)(between + counted) * scale);
  group_barrier();

  FOR_EACH_RUN(index, rows.from) {
    const Run run = load_run(image, rows.from, index);
    GLOBAL u8* to = (GLOBAL u8*)pixel_at(result, rows.to, run.x, run.y);
    Run mapped = {{0}};
    UNROLL for (int i = 0; i < run_pixels; ++i) {
      mapped.words[i / 4] |= (u32)new_levels[pixel_of(&run, i)] << 8 * (i % 4);
    }
    if (run.count == run_pixels && (size_t)to % run_pixels == 0) {
      const uint4 words = {mapped.words[0], mapped.words[1], mapped.words[2], mapped.words[3]};
      *(GLOBAL uint4*)to = words;
    } else {
      UNROLL for (int i = 0; i < run_pixels; ++i) {
        if (i < run.count) to[i] = pixel_of(&mapped, i);
      }
    }
  }
}
