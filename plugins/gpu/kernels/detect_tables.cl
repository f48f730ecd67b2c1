// A tile's own integral tables, in the address space TABLE. Entries wrap modulo 2^32; only sums of
// boxes inside a window are taken from them, and those fit.
//
// For step 2 a row holds its even columns and then its odd ones, so that for either step the
// entries of neighbouring windows are neighbouring words.

// The most windows that a thread decides together, for one reading of the cascade.
enum { thread_windows = 4 };

// A window, as the address of its entry in the tables and, for Haar, the factor of rule 8.
typedef struct ALIGNED(8) {
  u32 address;
  float norm;
} Window;

#if PTX_ARCH && LOCAL_TABLES
// An address that is a plain sum of two registers is formed by the load itself, if one of them is
// the same in all lanes. From a pointer the compiler makes three terms, and an addition of its own.
INLINE u32 first_address(TABLE const u32* tables) { return local_address(tables); }

INLINE u32 corner(TABLE const u32* tables, Window window, u32 offset_bytes) {
  u32 value;
  asm volatile("ld.shared.u32 %0, [%1];" : "=r"(value) : "r"(window.address + offset_bytes));
  return value;
}
#else
INLINE u32 first_address(TABLE const u32* tables) { return 0; }

INLINE u32 corner(TABLE const u32* tables, Window window, u32 offset_bytes) {
  return *(TABLE const u32*)((TABLE const u8*)tables + (window.address + offset_bytes));
}
#endif

INLINE u32 box_sum(TABLE const u32* tables, Window window, u32 a, u32 b, u32 c, u32 d) {
  return corner(tables, window, a) - corner(tables, window, b) - corner(tables, window, c) +
         corner(tables, window, d);
}

// Writes entries 0 to table.width, and up to three more. Strips keep the loads of
// neighbouring rows together.
INLINE void sum_across(GLOBAL const u8* pixels, u64 strip_bytes, Table table, int y, const int step,
                       const bool squared) {
  TABLE u32* even = entry(table, 0, y);
  TABLE u32* odd = entry(table, 1, y);
  u32 sum = 0;
  Run next;
  load_aligned_run(pixels, &next);
  ROLLED for (int x = 0; x <= table.width; x += run_pixels) {
    const Run run = next;
    pixels += x % strip_pixels == 0 ? run_pixels : strip_bytes - run_pixels;
    if (x + run_pixels <= table.width) load_aligned_run(pixels, &next);
    UNROLL for (int i = 0; i < run_pixels; i += 4) {
      if (x + i > table.width) break;
      const u32 word = run.words[i / 4], factors = squared ? word : 0x01010101;
      const int at = x / step + i / step;
      even[at] = sum;
      odd[at] = dot_bytes(word, factors & 0xff, sum);
      even[at + 2 / step] = dot_bytes(word, factors & 0xffff, sum);
      odd[at + 2 / step] = dot_bytes(word, factors & 0xffffff, sum);
      sum = dot_bytes(word, factors, sum);
    }
  }
}

INLINE void sum_down(TABLE u32* column, int pitch, int height) {
  enum { together = 8 };  // loads in flight
  u32 sum = 0;
  *column = 0;
  ROLLED for (; height >= together; height -= together) {
    u32 values[together];
    UNROLL for (int i = 0; i < together; ++i) values[i] = column[(i + 1) * pitch];
    UNROLL for (int i = 0; i < together; ++i) column[(i + 1) * pitch] = sum += values[i];
    column += together * pitch;
  }
  ROLLED for (int i = 1; i <= height; ++i) column[i * pitch] = sum += column[i * pitch];
}

// A thread takes a row, which the odd pitch puts in a bank of its own, and then a column.
INLINE void integrate_tile(GLOBAL const u8* pixels, u64 strip_bytes, Table table,
                           const bool squared) {
  ROLLED for (int y = thread_index(); y < table.height; y += group_size) {
    GLOBAL const u8* row = pixels + y * strip_pixels;
    if (table.odd_columns != 0) {
      sum_across(row, strip_bytes, table, y + 1, 2, squared);
    } else {
      sum_across(row, strip_bytes, table, y + 1, 1, squared);
    }
  }
  group_barrier();
  ROLLED for (int i = thread_index(); i < (int)table.pitch - 1; i += group_size) {
    sum_down(table.origin + i, table.pitch, table.height);
  }
  group_barrier();
}

// Does nothing, but for the barriers, unless the tilted table is `wanted`.
INLINE void tilt_tile(Table sums, int table_words, bool wanted) {
  Table tilted = sums;
  tilted.origin += table_words;
  const int count = wanted ? sums.width + sums.height + 1 : 0;
  ROLLED for (int i = thread_index(); i < count; i += group_size) start_tilted(sums, tilted, i);
  group_barrier();
  ROLLED for (int i = thread_index(); i < count; i += group_size) finish_tilted(sums, tilted, i);
  group_barrier();
}
