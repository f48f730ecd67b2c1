// A table of SUM in two launches, which read the pixels twice and write each entry once.
//
// The image is cut into bands of a few rows. sum_columns finds, for each band, the sum of every
// column above it. With those the bands are independent: integrate_bands carries the column sums
// down its rows and scans each row across. No group waits for another.

enum { thread_columns = 8, span_columns = group_size * thread_columns, bands_in_flight = 5 };

typedef struct ALIGNED(16) {
  SUM of[4];
} FourSums;

// words[r][i] gets pixels x + 4 * i onwards of row y + r, and 0 outside the image.
INLINE void load_band(GLOBAL const u8* memory, Rows image, int x, int y, const int count,
                      u32 words[band_rows][2]) {
  GLOBAL const u8* pixels = pixel_at(memory, image, x, y);
  const bool aligned = ((size_t)pixels | image.stride_bytes) % 4 == 0;
  if (aligned && image.width - x >= 4 * count && image.height - y >= band_rows) {
    UNROLL for (int r = 0; r < band_rows; ++r) {
      GLOBAL const u32* row = (GLOBAL const u32*)(pixels + r * image.stride_bytes);
      UNROLL for (int i = 0; i < count; ++i) words[r][i] = row[i];
    }
  } else {
    UNROLL for (int r = 0; r < band_rows; ++r) {
      const int left = r < image.height - y ? image.width - x : 0;
      UNROLL for (int i = 0; i < count; ++i) {
        words[r][i] = gather_word(pixels + r * image.stride_bytes + 4 * i, left - 4 * i);
      }
    }
  }
}

INLINE void add_pixels(FourSums* sums, u32 word, int squared) {
  const u32 factors = squared ? word : 0x01010101;
  UNROLL for (int i = 0; i < 4; ++i) sums->of[i] += dot_bytes(word, factors & 255u << 8 * i, 0);
}

INLINE GLOBAL FourSums* column_sums(GLOBAL SUM* above, IntegralArguments a, int x, int row) {
  return (GLOBAL FourSums*)(above + (u64)row * a.padded_width + x);
}

// A group takes a stripe of columns, and each thread four columns of a slice of bands. What lies
// above a band is stored in two parts: within its slice, and above that slice.
KERNEL sum_columns(GLOBAL const u8* __restrict__ image, GLOBAL SUM* __restrict__ above,
                   const IntegralArguments a) {
  SHARED SUM totals[stripe_slices][stripe_columns];
  let_next_start();
  const int column = thread_index() * 4 % stripe_columns;
  const int slice = thread_index() * 4 / stripe_columns;
  const int x = group_index() * stripe_columns + column;
  const int end = min((slice + 1) * a.slice_bands, a.slice_totals);
  FourSums sums = {{0}};
  for (int first = slice * a.slice_bands; first < end; first += bands_in_flight) {
    u32 words[bands_in_flight][band_rows][2];
    UNROLL for (int i = 0; i < bands_in_flight; ++i) {
      if (first + i < end) load_band(image, a.image, x, (first + i) * band_rows, 1, words[i]);
    }
    UNROLL for (int i = 0; i < bands_in_flight; ++i) {
      if (first + i >= end) break;
      *column_sums(above, a, x, first + i) = sums;
      UNROLL for (int r = 0; r < band_rows; ++r) add_pixels(&sums, words[i][r][0], a.squared);
    }
  }
  *(LOCAL FourSums*)&totals[slice][column] = sums;
  group_barrier();
  if (thread_index() < stripe_columns) {
    SUM running = 0;
    UNROLL for (int i = 0; i < stripe_slices; ++i) {
      const SUM total = totals[i][thread_index()];
      totals[i][thread_index()] = running;
      running += total;
    }
  }
  group_barrier();
  *column_sums(above, a, x, a.slice_totals + slice) = *(LOCAL FourSums*)&totals[slice][column];
}

INLINE Table table_in(GLOBAL u8* memory, Rows rows) {
  const Table table = {(GLOBAL SUM*)(memory + rows.offset_bytes),
                       (i64)(rows.stride_bytes / sizeof(SUM)), 0, rows.width - 1, rows.height - 1};
  return table;
}

// One entry of padding after every 32 keeps the threads' accesses in different banks.
INLINE int padded(u32 index) { return index + index / warp_size; }

// A group takes a band. Rows pass through local memory, so that neighbouring threads write
// neighbouring entries.
KERNEL integrate_bands(GLOBAL const u8* __restrict__ image, GLOBAL SUM* above,
                       GLOBAL u8* __restrict__ result, const IntegralArguments a) {
  SHARED SUM scratch[scan_scratch];
  SHARED SUM staged[span_columns + span_columns / warp_size];
  const Table table = table_in(result, a.table);
  const int t = thread_index(), band = group_index(), y = band * band_rows;
  const int rows = min(table.height - y, (int)band_rows);
  if (t <= rows && (t > 0 || band == 0)) *entry(table, 0, y + t) = 0;

  SUM left[band_rows] = {0};
  for (u32 span = 0; span < (u32)table.width; span += span_columns) {
    const int columns = min(table.width - (int)span, (int)span_columns);
    u32 words[band_rows][2] = {{0}};
    FourSums sums[2] = {{{0}}};
    const bool inside = t * thread_columns < columns;
    const int x = span + t * thread_columns;
    if (inside) load_band(image, a.image, x, y, 2, words);
    await_previous();
    if (inside) {
      UNROLL for (int i = 0; i < 2; ++i) {
        const FourSums near = column_sums(above, a, x, band)[i];
        const FourSums far = column_sums(above, a, x, a.slice_totals + band / a.slice_bands)[i];
        UNROLL for (int k = 0; k < 4; ++k) sums[i].of[k] = near.of[k] + far.of[k];
      }
    }
    if (band == 0) {
      for (int i = t; i < columns; i += group_size) *entry(table, span + 1 + i, 0) = 0;
    }
    SUM starts[band_rows], total = 0;
    UNROLL for (int i = 0; i < thread_columns; ++i) total += sums[i / 4].of[i % 4];
    UNROLL for (int r = 0; r < band_rows; ++r) {
      UNROLL for (int i = 0; i < 2; ++i) {
        total += dot_bytes(words[r][i], a.squared ? words[r][i] : 0x01010101, 0);
      }
      starts[r] = total;
    }
    group_prefixes(starts, left, band_rows, scratch);

    const int first = t / warp_size * warp_size * thread_columns + lane_index();
    UNROLL for (int r = 0; r < band_rows; ++r) {
      UNROLL for (int i = 0; i < 2; ++i) add_pixels(&sums[i], words[r][i], a.squared);
      UNROLL for (int i = 0; i < thread_columns; ++i) {
        staged[padded(t * thread_columns) + i] = starts[r] += sums[i / 4].of[i % 4];
      }
      warp_barrier();
      GLOBAL SUM* row = entry(table, span + 1 + first, y + 1 + r);
      UNROLL for (int i = 0; i < warp_size * thread_columns; i += warp_size) {
        if (r < rows && first + i < columns) row[i] = staged[padded(first) + padded(i)];
      }
      warp_barrier();
    }
  }
}

// A thread takes a diagonal.
KERNEL tilt_left(GLOBAL u8* __restrict__ sums, GLOBAL u8* __restrict__ tilted,
                 const Transform rows) {
  const int diagonal = group_index() * group_size + thread_index();
  if (diagonal >= rows.to.width + rows.to.height - 1) return;
  start_tilted(table_in(sums, rows.from), table_in(tilted, rows.to), diagonal);
}

KERNEL tilt_right(GLOBAL u8* __restrict__ sums, GLOBAL u8* __restrict__ tilted,
                  const Transform rows) {
  const int diagonal = group_index() * group_size + thread_index();
  if (diagonal >= rows.to.width + rows.to.height - 1) return;
  finish_tilted(table_in(sums, rows.from), table_in(tilted, rows.to), diagonal);
}
