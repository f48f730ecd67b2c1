// Haar features: rules 8 to 10 of docs/detection.md.

// 1 / sqrt(variance), computed in f64 and rounded to f32. Many GPUs are slow at both operations,
// so one step of Newton's method comes first. It says how far off its start was, and from a good
// start is within 2^13 units of the last place: that settles the f32 unless it is next to a tie.
INLINE float inverse_root(double variance) {
  const double start = native_rsqrt((float)variance);
  const double error = fma(-variance * start, start, 1.0);
  const double root = fma(0.5 * start, error, start);
  const u32 from_tie = ((u32)as_ulong(root) - 0x10000000 + 0x4000) % 0x20000000;
  if (fabs(error) < 0x1p-20 && from_tie > 0x8000) return (float)root;
  return (float)(1.0 / sqrt(variance));
}

// 0 for a window that rule 8 refuses. A variance of 0 has an infinite norm.
INLINE float norm_of(DetectArguments a, u32 sum, u32 squares) {
  const u32 area = (a.window_width - 2) * (a.window_height - 2);
  const float norm = inverse_root((double)((u64)area * squares - (u64)sum * sum));
  return norm < a.refused_norm ? norm : 0;
}

INLINE float weighted_box(TABLE const u32* tables, Window window, uint4 corners, u32 weight) {
  const int sum = box_sum(tables, window, corners.x, corners.y, corners.z, corners.w);
  return as_float(weight) * (float)sum;
}

INLINE bool goes_left(TABLE const u32* tables, Window window, GLOBAL const Split* split) {
  GLOBAL const uint4* feature = (GLOBAL const uint4*)split->feature;
  const uint4 numbers = feature[3];
  float value = weighted_box(tables, window, feature[0], numbers.x) +
                weighted_box(tables, window, feature[1], numbers.y);
  if (numbers.z != 0) value += weighted_box(tables, window, feature[2], numbers.z);
  return value * window.norm < as_float(numbers.w);
}

// The host has proved that a stump's weighted sum in integers is the value that rule 9 gives in
// f32, so the decision is exact.
INLINE float value_of(u32 weighted_sum, Window window) {
  return (float)(int)weighted_sum * window.norm;
}

INLINE void add_if_less(float value, float threshold, int vote, int* votes) {
#if PTX_ARCH
  // One instruction fewer than the compiler's selection and addition.
  asm("{ .reg .pred p; setp.lt.f32 p, %1, %2; @p add.s32 %0, %0, %3; }"
      : "+r"(*votes)
      : "f"(value), "f"(threshold), "r"(vote));
#else
  if (value < threshold) *votes += vote;
#endif
}

// A stump is a pair of its threshold and its vote, and 16-bit terms in one of three shapes. NVIDIA
// GPUs read the terms into uniform registers, through a cache that is small and slow to fill. So
// the terms are short, and the pair goes another way. A box is the sum of two edges, each a corner
// less a corner, and the first box has weight 1.
//   joined_boxes  the edge that two boxes share, the far edge of each, and the second's weight
//   two_boxes     two edges for each box, and the second's weight
//   any_corners   the distinct corners, and their weights
INLINE u32 weighted_sum(const u32* v, const int* weights, const int shape) {
  if (shape == joined_boxes) {
    return weights[0] * (v[0] - v[1] + v[4] - v[5]) + (v[0] - v[1] + v[2] - v[3]);
  }
  if (shape == two_boxes) {
    return weights[0] * (v[4] - v[5] + v[6] - v[7]) + (v[0] - v[1] + v[2] - v[3]);
  }
  u32 sum = 0;
  UNROLL for (int i = stump_corners - 1; i >= 0; --i) sum += weights[i] * v[i];
  return sum;
}

INLINE void vote_shape(TABLE const u32* tables, const Window* windows, int* votes,
                       const int window_count, CONSTANT Layout* layout, WideStage stage,
                       const int shape) {
  const int corners = shape == joined_boxes ? 6 : shape == two_boxes ? 8 : stump_corners;
  const int weight_count = shape == any_corners ? stump_corners : 1;
  CONSTANT Pair* pair = layout->pairs + stage.first_pair[shape] + varying_zero();
  CONSTANT u16* terms = layout->terms + stage.first_term[shape];
  ROLLED for (int left = stage.counts[shape]; left > 0; --left, terms += corners + weight_count) {
    u32 offsets[stump_corners];
    int weights[stump_corners];
    UNROLL for (int i = 0; i < stump_corners; ++i) {
      if (i < corners) offsets[i] = terms[i];
      if (i < weight_count) weights[i] = (short)terms[corners + i];
    }
    const Pair ends = *pair++;
    UNROLL for (int w = 0; w < thread_windows; ++w) {
      if (w >= window_count) continue;
      u32 values[stump_corners];
      UNROLL for (int i = 0; i < stump_corners; ++i) {
        if (i < corners) values[i] = corner(tables, windows[w], offsets[i]);
      }
      const u32 sum = weighted_sum(values, weights, shape);
      add_if_less(value_of(sum, windows[w]), as_float(ends.first), ends.second, &votes[w]);
    }
  }
}

// Adds a stage's votes for each of the thread's windows. All lanes read the same constants.
INLINE void vote_wide(TABLE const u32* tables, const Window* windows, int* votes,
                      const int window_count, CONSTANT Layout* layout, WideStage stage,
                      GLOBAL const Split* splits) {
  vote_shape(tables, windows, votes, window_count, layout, stage, joined_boxes);
  vote_shape(tables, windows, votes, window_count, layout, stage, two_boxes);
  vote_shape(tables, windows, votes, window_count, layout, stage, any_corners);
}

// Adds a chunk's votes for the windows from `first` to `end`. Each lane keeps a stump in registers,
// with its corners in an order that the host chose to keep the lanes out of each other's banks.
INLINE void vote_chunk(TABLE const u32* tables, LOCAL const Window* windows, LOCAL u32* votes,
                       int first, int end, GLOBAL const Chunk* chunk) {
  u32 offsets[stump_corners];
  int weights[stump_corners];
  UNROLL for (int i = 0; i < stump_corners; ++i) {
    const u32 packed = chunk->corners[i][lane_index()];
    offsets[i] = packed % (1 << corner_offset_bits);
    weights[i] = (int)packed >> corner_offset_bits;
  }
  const float threshold = chunk->thresholds[lane_index()];
  const int vote = chunk->votes[lane_index()];
  ROLLED for (; first < end; first += warp_size) {
    u32 kept = 0;
    ROLLED for (int w = 0; w < min(end - first, (int)warp_size); ++w) {
      const Window window = windows[first + w];
      u32 values[stump_corners];
      UNROLL for (int i = 0; i < stump_corners; ++i) values[i] = corner(tables, window, offsets[i]);
      const u32 sum = weighted_sum(values, weights, any_corners);
      warp_tally(value_of(sum, window) < threshold ? vote : 0, w, votes + first, &kept);
    }
    if (kept != 0) atomic_add(votes + first + lane_index(), kept);
  }
}
