// Reading 8-bit pixels a word at a time, from rows with any alignment. Words are little-endian.

INLINE u32 pixel_in(u32 word, const int index) { return word >> 8 * index & 255; }

// The sum of the products of the two words' bytes, plus `sum`.
INLINE u32 dot_bytes(u32 a, u32 b, u32 sum) {
#if PTX_ARCH >= 61
  asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
#else
  UNROLL for (int i = 0; i < 4; ++i) sum += pixel_in(a, i) * pixel_in(b, i);
#endif
  return sum;
}

INLINE GLOBAL const u8* pixel_at(GLOBAL const u8* memory, Rows rows, int x, int y) {
  return memory + rows.offset_bytes + y * rows.stride_bytes + x;
}

// The first `count` of four pixels; the others are not read, and give 0.
INLINE u32 gather_word(GLOBAL const u8* pixels, int count) {
  u32 word = 0;
  UNROLL for (int i = 0; i < 4; ++i) {
    if (i < count) word |= (u32)pixels[i] << 8 * i;
  }
  return word;
}

// Up to 16 consecutive pixels of a row.
typedef struct {
  u32 words[run_pixels / 4];
  int count;
  int x, y;
} Run;

INLINE void load_aligned_run(GLOBAL const u8* pixels, Run* run) {
  const uint4 words = *(GLOBAL const uint4*)pixels;
  run->words[0] = words.x;
  run->words[1] = words.y;
  run->words[2] = words.z;
  run->words[3] = words.w;
}

INLINE u32 runs_per_row(Rows image) { return ((u32)image.width + run_pixels - 1) / run_pixels; }

INLINE Run load_run(GLOBAL const u8* memory, Rows image, u32 index) {
  Run run;
  run.y = image.height == 1 ? 0 : index / runs_per_row(image);
  run.x = (index - run.y * runs_per_row(image)) * run_pixels;
  run.count = min(image.width - run.x, (int)run_pixels);
  GLOBAL const u8* pixels = pixel_at(memory, image, run.x, run.y);
  if (run.count == run_pixels && (size_t)pixels % run_pixels == 0) {
    load_aligned_run(pixels, &run);
  } else {
    UNROLL for (int i = 0; i < run_pixels / 4; ++i) {
      run.words[i] = gather_word(pixels + 4 * i, run.count - 4 * i);
    }
  }
  return run;
}

INLINE u32 pixel_of(const Run* run, const int index) {
  return pixel_in(run->words[index / 4], index % 4);
}

// Among all threads of a launch whose groups have group_size.
INLINE u32 launch_index() { return group_index() * group_size + thread_index(); }

// Deals an image's runs out to all threads of a launch, in row order.
#define FOR_EACH_RUN(index, image)                                          \
  ROLLED for (u32 index = group_index() * group_threads() + thread_index(); \
              index < runs_per_row(image) * image.height;                   \
              index += group_count() * group_threads())
