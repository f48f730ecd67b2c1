// Each cell's runs are dealt out to a team: a thread, a warp, or some groups. A second launch
// folds the totals of several groups. The order of all additions follows from the shape alone.
//
// A product of I32 is added as two 32-bit halves, to totals that cannot overflow. An extreme is the
// least of keys that hold a rank above the position, so ties go to the first element.

enum { runs_in_flight = 4, totals_scratch = scan_scratch + stat_count * group_warps };

typedef struct {
  u64 of[stat_count];
} Totals;

INLINE bool has(u32 fields, const int field) { return (fields >> field & 1) != 0; }

INLINE int fold_of(const int field) {
  if (field == stat_min || field == stat_max) return fold_min;
  return field == stat_elements || field == stat_in_range ? (int)fold_add : (int)fold_sum;
}

INLINE Totals no_totals() {
  Totals totals = {{0}};
  totals.of[stat_min] = totals.of[stat_max] = ~(u64)0;
  return totals;
}

// Ranks rise with the values. value_ranked gives a Value's bits back.
#if FLOATING
INLINE u32 rank_of(Value value) {
  const u32 bits = as_uint(value + 0.0f);
  return bits >> 31 != 0 ? ~bits : bits | 1u << 31;
}
INLINE u32 value_ranked(u32 rank) { return rank >> 31 != 0 ? rank ^ 1u << 31 : ~rank; }
#else
INLINE u32 rank_of(Value value) { return value ^ 1u << 31; }
INLINE u32 value_ranked(u32 rank) { return rank ^ 1u << 31; }
#endif

INLINE void add_to(u64* total, Sum term) { *total = sum_bits(sum_in(*total) + term); }

// total[1] takes the high halves.
INLINE void add_products(u64* total, const Run* a, const Run* b) {
#if ELEMENT_BYTES == 1
  u32 sum = 0;
  UNROLL for (int i = 0; i < run_pixels / 4; ++i) sum = dot_bytes(a->words[i], b->words[i], sum);
  *total += sum;
#else
  UNROLL for (int i = 0; i < run_elements; ++i) {
    const Sum product = (Sum)element_of(a, i) * element_of(b, i);
#if ELEMENT_BYTES == 4 && !FLOATING
    total[0] += (u32)product;
    total[1] += product >> 32;
#else
    add_to(total, product);
#endif
  }
#endif
}

// Adds the `counted` elements of a run, whose first is at `position`.
INLINE void add_run(Totals* totals, Run run, Run other, u32 counted, u32 position, u32 fields,
                    Value low, Value high) {
  u32 elements = run_elements;
  if (counted != whole_run) {
    UNROLL for (int i = 0; i < run_elements; ++i) {
      if (has(counted, i)) continue;
      run.words[i / word_elements] &= ~(element_ones() << element_shift(i));
      other.words[i / word_elements] &= ~(element_ones() << element_shift(i));
      --elements;
    }
  }
  totals->of[stat_elements] += elements;
  if (has(fields, stat_sum)) {
    UNROLL for (int i = 0; i < run_elements; ++i) {
      add_to(&totals->of[stat_sum], element_of(&run, i));
    }
  }
  if (has(fields, stat_squares)) add_products(&totals->of[stat_squares], &run, &run);
  if (has(fields, stat_dot)) add_products(&totals->of[stat_dot], &run, &other);
  if (has(fields, stat_difference)) {
    UNROLL for (int i = 0; i < run_elements; ++i) {
      const Sum difference = (Sum)element_of(&run, i) - element_of(&other, i);
      add_to(&totals->of[stat_difference], difference < 0 ? -difference : difference);
    }
  }
  if (has(fields, stat_in_range)) {
    u32 count = 0;
    UNROLL for (int i = 0; i < run_elements; ++i) {
      count += has(counted, i) && low <= element_of(&run, i) && element_of(&run, i) <= high;
    }
    totals->of[stat_in_range] += count;
  }
  if (has(fields, stat_min)) {
    UNROLL for (int i = 0; i < run_elements; ++i) {
      const Value value = element_of(&run, i);
      if (!has(counted, i) || value != value) continue;
      totals->of[stat_min] = min(totals->of[stat_min], (u64)rank_of(value) << 32 | (position + i));
      totals->of[stat_max] = min(totals->of[stat_max], (u64)~rank_of(value) << 32 | (position + i));
    }
  }
}

// The whole runs of one aligned row, with several loads in flight. Returns the next run's index.
// Its loops' bounds are constants, not `in_flight`, so that they unroll even before inlining.
INLINE u32 stream_runs(Totals* totals, GLOBAL const u8* image, GLOBAL const u8* other, u32 index,
                       u32 step, u32 end, const int in_flight, u32 fields, Value low, Value high) {
  const bool paired = has(fields, stat_dot) || has(fields, stat_difference);
  ROLLED while (index < end) {
    Run runs[runs_in_flight], others[runs_in_flight];
    UNROLL for (int i = 0; i < runs_in_flight; ++i) {
      if (i >= in_flight) continue;
      const u64 ahead = (u64)min(index + i * step, end - 1) * run_pixels;
      load_aligned_run(image + ahead, &runs[i]);
      UNROLL for (int k = 0; k < run_pixels / 4; ++k) others[i].words[k] = 0;
      if (paired) load_aligned_run(other + ahead, &others[i]);
    }
    UNROLL for (int i = 0; i < runs_in_flight; ++i) {
      if (i >= in_flight || index >= end) continue;
      add_run(totals, runs[i], others[i], whole_run, index * run_elements, fields, low, high);
      index += step;
    }
  }
  return index;
}

// Leaves each team's totals with its last thread. The team is 1, warp_size or group_size threads.
INLINE void reduce_totals(Totals* totals, u32 fields, u32 team, LOCAL u64* scratch) {
  UNROLL for (int i = 0; i < stat_count; ++i) {
    if (team == 1 || !has(fields, i)) continue;
    totals->of[i] = scan_warps(fold_of(i), totals->of[i], 0, scratch + i * group_warps);
  }
  group_barrier();
  if (team != group_size || thread_index() != group_size - 1) return;
  UNROLL for (int i = 0; i < stat_count; ++i) {
    if (!has(fields, i)) continue;
    UNROLL for (int warp = 0; warp < group_warps - 1; ++warp) {
      totals->of[i] = fold(fold_of(i), totals->of[i], scratch[i * group_warps + warp]);
    }
  }
}

INLINE void write_cell(const Totals* totals, u32 fields, GLOBAL u64* result) {
  result[stat_elements] = sum_bits((Sum)totals->of[stat_elements]);
  result[stat_in_range] = sum_bits((Sum)totals->of[stat_in_range]);
  result[stat_sum] = totals->of[stat_sum];
  result[stat_difference] = totals->of[stat_difference];
  UNROLL for (int i = 0; i < 2; ++i) {
    const int wide = i == 0 ? stat_squares : stat_dot;
    const u64 lows = totals->of[wide], highs = totals->of[wide + 1], low = lows + (highs << 32);
    result[wide] = low;
    result[wide + 1] = ((i64)highs >> 32) + (low < lows);

    const u64 key = totals->of[stat_min + i];
    const u32 rank = i == 0 ? key >> 32 : ~key >> 32;
    result[stat_min + i] = key == ~(u64)0 ? 0 : sum_bits(value_in(value_ranked(rank)));
    result[stat_min_at + i] = has(fields, stat_min) ? sum_bits((int)key) : 0;
  }
}

// `edges` has where each column of cells starts, and the last ends; then the same for the rows.
// `partials` has a row for each field, with an entry for each group.
KERNEL_OF_FOUR gather_cells(GLOBAL const u8* image, GLOBAL const u8* mask, GLOBAL const u8* other,
                            GLOBAL const int* edges, GLOBAL u64* partials, GLOBAL u8* result,
                            const CellArguments a) {
  SHARED u64 scratch[totals_scratch];
  let_next_start();
  const u32 cells = a.columns * a.rows, member = thread_index() & (a.team - 1);
  const u32 cell = group_index() / a.parts * (group_size / a.team) + thread_index() / a.team;
  const u32 step = a.parts * a.team;
  u32 index = group_index() % a.parts * a.team + member;
  Area area = {0, 0, a.image.width, cell < cells ? a.image.height : 0};
  if (cells > 1 && cell < cells) {
    GLOBAL const int* left = edges + cell % a.columns;
    GLOBAL const int* top = edges + a.columns + 1 + cell / a.columns;
    const Area own = {left[0], top[0], left[1] - left[0], top[1] - top[0]};
    area = own;
  }

  Totals totals = no_totals();
  const Value low = value_in(a.low), high = value_in(a.high);
  GLOBAL const u8* first = pixel_at(image, a.image, 0, 0);
  GLOBAL const u8* second = pixel_at(other, a.other, 0, 0);
  if (cells == 1 && area.height == 1 && a.mask.width == 0 &&
      ((size_t)first | (size_t)second) % run_pixels == 0) {
    // A lone sum or dot product leaves registers for more loads.
    const u32 end = area.width / run_elements, asked = a.fields & ~(1 << stat_elements);
    if (asked == 1 << stat_sum) {
      index = stream_runs(&totals, first, second, index, step, end, runs_in_flight, 1 << stat_sum,
                          low, high);
    } else if ((asked & ~(1 << stat_dot_high)) == 1 << stat_dot) {
      index = stream_runs(&totals, first, second, index, step, end, runs_in_flight, 1 << stat_dot,
                          low, high);
    } else {
      index = stream_runs(&totals, first, second, index, step, end, 2, asked, low, high);
    }
  }
  ROLLED for (; index < runs_in(area); index += step) {
    const Run run = load_area_run(image, a.image, area, index);
    const Run beside = a.other.width == 0 ? run : load_elements(other, a.other, run.x, run.y);
    add_run(&totals, run, beside, counted_in(&run, area, mask, a.mask, 1),
            run.y * a.image.width + run.x, a.fields, low, high);
  }

  reduce_totals(&totals, a.fields, a.team, scratch);
  if (cell >= cells || member != a.team - 1) return;
  if (a.parts == 1) {
    write_cell(&totals, a.fields, (GLOBAL u64*)pixel_at(result, a.result, 0, cell));
    return;
  }
  UNROLL for (int i = 0; i < stat_count; ++i) {
    if (has(a.fields, i)) partials[i * group_count() + group_index()] = totals.of[i];
  }
}

// A group takes a cell.
KERNEL finish_cells(GLOBAL const u64* partials, GLOBAL u8* result, const CellArguments a) {
  SHARED u64 scratch[totals_scratch];
  Totals totals = no_totals();
  await_previous();
  for (u32 part = thread_index(); part < a.parts; part += group_size) {
    Totals partial = no_totals();
    UNROLL for (int i = 0; i < stat_count; ++i) {
      const u32 entry = (i * group_count() + group_index()) * a.parts + part;
      if (has(a.fields, i)) partial.of[i] = partials[entry];
    }
    UNROLL for (int i = 0; i < stat_count; ++i) {
      totals.of[i] = fold(fold_of(i), totals.of[i], partial.of[i]);
    }
  }
  reduce_totals(&totals, a.fields, group_size, scratch);
  if (thread_index() != group_size - 1) return;
  write_cell(&totals, a.fields, (GLOBAL u64*)pixel_at(result, a.result, 0, group_index()));
}
