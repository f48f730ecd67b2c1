// A warp is 32 consecutive threads. With PTX they exchange values directly, and all 32 must make
// each call together. Elsewhere they need not run in step, and go through local memory.

INLINE int lane_index() { return (u32)thread_index() % warp_size; }

#if PTX_ARCH

INLINE u32 from_lane(u32 value, int lane) {
  asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(value) : "r"(lane));
  return value;
}

// Coming from a shuffle tells the compiler that it is the same in all lanes, so that what depends
// on it can stay in uniform registers.
INLINE int warp_index() { return from_lane(thread_index() / warp_size, 0); }

// Not known to be the same in all lanes, so what depends on it stays out of uniform registers.
INLINE int varying_zero() {
  int zero;
  asm("mov.u32 %0, %%tid.y;" : "=r"(zero));
  return zero;
}

// Orders the warp's accesses to local memory. The whole group must call it together.
INLINE void warp_barrier() { asm volatile("bar.warp.sync -1;" ::: "memory"); }

INLINE u32 warp_sum(u32 value) {
#if PTX_ARCH >= 80
  asm volatile("redux.sync.add.u32 %0, %0, -1;" : "+r"(value));
#else
  UNROLL for (int bit = 1; bit < warp_size; bit *= 2) value += from_lane(value, lane_index() ^ bit);
#endif
  return value;
}

// Adds the lanes' values to totals[i], or to lane i's *kept, which the caller must add there.
INLINE void warp_tally(u32 value, int i, LOCAL u32* totals, u32* kept) {
  value = warp_sum(value);
  if (lane_index() == i) *kept = value;
}

INLINE u32 sum_of_32(LOCAL const u32* values) { return warp_sum(values[lane_index()]); }

INLINE u32 max_of_32(LOCAL const u32* values) {
  u32 value = values[lane_index()];
#if PTX_ARCH >= 80
  asm volatile("redux.sync.max.u32 %0, %0, -1;" : "+r"(value));
#else
  UNROLL for (int bit = 1; bit < warp_size; bit *= 2) {
    value = max(value, from_lane(value, lane_index() ^ bit));
  }
#endif
  return value;
}

INLINE u32 warp_ballot(bool holds, LOCAL u32* scratch) {
  u32 mask;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
               : "=r"(mask)
               : "r"((u32)holds));
  return mask;
}

#else

INLINE int warp_index() { return thread_index() / warp_size; }

INLINE int varying_zero() { return 0; }
INLINE void warp_barrier() { group_barrier(); }

INLINE void warp_tally(u32 value, int i, LOCAL u32* totals, u32* kept) {
  if (value != 0) atomic_add(totals + i, value);
}

INLINE u32 sum_of_32(LOCAL const u32* values) {
  u32 sum = 0;
  for (int i = 0; i < warp_size; ++i) sum += values[i];
  return sum;
}

INLINE u32 max_of_32(LOCAL const u32* values) {
  u32 most = 0;
  for (int i = 0; i < warp_size; ++i) most = max(most, values[i]);
  return most;
}

// Bit i is set where it `holds` for lane i. The whole group must call it together. `scratch` has a
// word for each thread.
INLINE u32 warp_ballot(bool holds, LOCAL u32* scratch) {
  scratch[thread_index()] = (u32)holds << lane_index();
  group_barrier();
  const u32 mask = sum_of_32(scratch + warp_index() * warp_size);
  group_barrier();
  return mask;
}

#endif
