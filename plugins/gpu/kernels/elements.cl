// Reading elements of ELEMENT_BYTES, which are F32 if FLOATING, and otherwise U8, U16 or I32. Here
// a Run holds up to 16 bytes of them, and its count and x are in elements.

#if FLOATING
typedef float Value;
typedef double Sum;
enum { fold_sum = fold_add_f64 };
INLINE Value value_in(u32 bits) { return as_float(bits); }
INLINE Sum sum_in(u64 bits) { return as_double(bits); }
INLINE u64 sum_bits(Sum sum) { return as_ulong(sum); }
#else
typedef int Value;
typedef i64 Sum;
enum { fold_sum = fold_add };
INLINE Value value_in(u32 bits) { return bits; }
INLINE Sum sum_in(u64 bits) { return bits; }
INLINE u64 sum_bits(Sum sum) { return sum; }
#endif

enum { run_elements = run_pixels / ELEMENT_BYTES, word_elements = 4 / ELEMENT_BYTES };

// A bit for each element of a run.
enum { whole_run = (1 << run_elements) - 1 };

INLINE u32 element_ones() { return ~0u >> (32 - 8 * ELEMENT_BYTES); }
INLINE int element_shift(const int index) { return index % word_elements * 8 * ELEMENT_BYTES; }

INLINE Value element_of(const Run* run, const int index) {
  return value_in(run->words[index / word_elements] >> element_shift(index) & element_ones());
}

// `count` items of `size` bytes, which fill whole words. Those past the row's end give 0.
INLINE Run load_items(GLOBAL const u8* memory, Rows rows, int x, int y, const int count,
                      const int size) {
  Run run = {{0}, min(rows.width - x, count), x, y};
  GLOBAL const u8* from = pixel_at(memory, rows, 0, y) + (u64)x * size;
  if (run.count * size == run_pixels && (size_t)from % run_pixels == 0) {
    load_aligned_run(from, &run);
  } else if (size == 4 || (run.count == count && (size_t)from % 4 == 0)) {
    UNROLL for (int i = 0; i < run_pixels / 4; ++i) {
      if (4 * i < run.count * size) run.words[i] = ((GLOBAL const u32*)from)[i];
    }
  } else {
    UNROLL for (int i = 0; i < run_pixels / 4; ++i) {
      run.words[i] = gather_word(from + 4 * i, run.count * size - 4 * i);
    }
  }
  return run;
}

INLINE Run load_elements(GLOBAL const u8* memory, Rows rows, int x, int y) {
  return load_items(memory, rows, x, y, run_elements, ELEMENT_BYTES);
}

// An area's runs start at multiples of run_elements, so that they are aligned if the rows are.
// The first and last of a row may reach outside it.
INLINE u32 runs_across(Area area) {
  return ((u32)area.x % run_elements + area.width + run_elements - 1) / run_elements;
}

INLINE u32 runs_in(Area area) { return runs_across(area) * area.height; }

INLINE Run load_area_run(GLOBAL const u8* memory, Rows rows, Area area, u32 index) {
  const u32 row = area.height == 1 ? 0 : index / runs_across(area);
  const u32 run = (u32)area.x / run_elements + index - row * runs_across(area);
  return load_elements(memory, rows, run * run_elements, area.y + row);
}

// The run's elements that are inside the area, and whose pixel's mask, if there is one, is not 0.
INLINE u32 counted_in(const Run* run, Area area, GLOBAL const u8* mask, Rows rows, int channels) {
  const int end = min(area.x + area.width - run->x, (int)run_elements);
  u32 counted = (1u << end) - (1u << max(area.x - run->x, 0));
  if (rows.width == 0) return counted;
  if (channels == 1) {
    const Run flags = load_items(mask, rows, run->x, run->y, run_elements, 1);
    UNROLL for (int i = 0; i < run_elements; ++i) {
      if (pixel_of(&flags, i) == 0) counted &= ~(1u << i);
    }
    return counted;
  }
  ROLLED for (int i = 0; i < end; ++i) {
    if (*pixel_at(mask, rows, (run->x + i) / channels, run->y) == 0) counted &= ~(1u << i);
  }
  return counted;
}
