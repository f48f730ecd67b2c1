// Scans and reductions of SUM (u32 or u64) across a group, by warp and then by group. All threads
// must make each call together. `scratch` is free again on return.

// fold_add_f64 takes a u64 for the bits of an f64, in programs that are FLOATING.
enum { fold_add, fold_min, fold_add_f64 };
enum { most_scans = 4, scan_scratch = most_scans * group_warps + group_size };

INLINE SUM fold(const int how, SUM a, SUM b) {
#if FLOATING
  if (how == fold_add_f64) return as_ulong(as_double(a) + as_double(b));
#endif
  return how == fold_add ? a + b : min(a, b);
}

// Folds the values of the lanes up to this one. A barrier later, each warp's total is in
// scratch[scan * group_warps + warp].
INLINE SUM scan_warps(const int how, SUM value, const int scan, LOCAL SUM* scratch) {
  const int lane = lane_index();
#if PTX_ARCH
  UNROLL for (int distance = 1; distance < warp_size; distance *= 2) {
    SUM other = from_lane((u32)value, lane - distance);
    if (sizeof(SUM) == 8) other |= (u64)from_lane((u64)value >> 32, lane - distance) << 32;
    if (lane >= distance) value = fold(how, value, other);
  }
#else
  LOCAL SUM* own = scratch + most_scans * group_warps + thread_index();
  *own = value;
  group_barrier();
  for (int distance = 1; distance <= lane; ++distance) value = fold(how, value, own[-distance]);
  group_barrier();
#endif
  if (lane == warp_size - 1) scratch[scan * group_warps + thread_index() / warp_size] = value;
  return value;
}

INLINE SUM group_reduce(const int how, SUM value, LOCAL SUM* scratch) {
  scan_warps(how, value, 0, scratch);
  group_barrier();
  value = scratch[0];
  UNROLL for (int warp = 1; warp < group_warps; ++warp) value = fold(how, value, scratch[warp]);
  group_barrier();
  return value;
}

// Up to most_scans at once. Each value becomes its carry plus the values of earlier threads, and
// each carry grows by the values of all threads.
INLINE void group_prefixes(SUM* values, SUM* carries, const int count, LOCAL SUM* scratch) {
  UNROLL for (int i = 0; i < count; ++i) {
    values[i] = carries[i] + scan_warps(fold_add, values[i], i, scratch) - values[i];
  }
  group_barrier();
  UNROLL for (int i = 0; i < count; ++i) {
    UNROLL for (int warp = 0; warp < group_warps; ++warp) {
      const SUM total = scratch[i * group_warps + warp];
      if (warp < thread_index() / warp_size) values[i] += total;
      carries[i] += total;
    }
  }
  group_barrier();
}
