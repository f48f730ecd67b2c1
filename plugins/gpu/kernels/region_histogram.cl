// A group counts a part of one region in local memory, and adds what it found to the result. Where
// a region's counters do not all fit, several groups read the same pixels and each keeps a slice.
// So no level is slow for being common, as it is with atomics on global memory.

enum { runs_in_flight = 4 };

// The fraction is rounded up to 64 bits, so the product's error is below 2^-32 and 1 / span.
INLINE u32 bin_at(u32 offset, Bins bins) {
  const u64 fraction = (u64)offset * bins.fraction_high + ((u64)offset * bins.fraction_low >> 32);
  return offset * bins.integer + (u32)(fraction >> 32);
}

// `counts` holds `size` of the region's counters, from `first` on.
INLINE void count_elements(const Run* run, u32 counted, Bins bins, const int channels, u32 first,
                           u32 size, LOCAL u32* counts) {
  int channel = run->x % channels;
  UNROLL for (int i = 0; i < run_elements; ++i) {
    const u32 offset = (u32)element_of(run, i) - (ELEMENT_BYTES == 1 ? 0 : bins.low);
    const u32 bin = ELEMENT_BYTES == 1 ? offset : bin_at(offset, bins);
    const u32 counter = channel * bins.bins + bin - first;
    if ((counted >> i & 1) != 0 && (ELEMENT_BYTES == 1 || offset <= bins.last) && counter < size) {
      atomic_add(&counts[counter], 1);
    }
    channel = channel + 1 == channels ? 0 : channel + 1;
  }
}

// `regions` are in elements. With several parts, the result must have been cleared.
KERNEL_OF_FOUR count_regions(GLOBAL const u8* image, GLOBAL const u8* mask,
                             GLOBAL const Area* regions, GLOBAL u8* result,
                             const RegionArguments a, EXTRA_PARAMETERS(Bins)) {
  LOCAL u32* counts = launch_memory;
  let_next_start();
  const Bins bins = *LAUNCH_CONSTANTS;
  const u32 first = group_index() % a.slices * a.slice_counters;
  const u32 size = min((u32)a.slice_counters, bins.channels * bins.bins - first);
  const int part = group_index() / a.slices % a.parts, region = group_index() / a.slices / a.parts;
  Area area = {0, 0, a.image.width, a.image.height};
  if (!a.whole) area = regions[region];
  for (u32 i = thread_index(); i < size; i += group_size) counts[i] = 0;
  group_barrier();

  const u32 step = a.parts * group_size, end = runs_in(area);
  u32 index = part * group_size + thread_index();
  // One aligned row of one channel has a loop of its own, but for a short last run.
  GLOBAL const u8* elements = pixel_at(image, a.image, 0, 0);
  const bool simple = a.whole && area.height == 1 && a.mask.width == 0 && bins.channels == 1 &&
                      (size_t)elements % run_pixels == 0;
  const u32 whole = simple ? area.width / run_elements : 0;
  ROLLED while (index < whole) {
    Run runs[runs_in_flight] = {{{0}}};
    UNROLL for (int i = 0; i < runs_in_flight; ++i) {
      const u32 ahead = index + i * step;
      if (ahead < whole) load_aligned_run(elements + (u64)ahead * run_pixels, &runs[i]);
    }
    UNROLL for (int i = 0; i < runs_in_flight; ++i, index += step) {
      if (index >= whole) break;
      count_elements(&runs[i], whole_run, bins, 1, first, size, counts);
    }
  }
  ROLLED for (; index < end; index += step) {
    const Run run = load_area_run(image, a.image, area, index);
    const u32 counted = counted_in(&run, area, mask, a.mask, bins.channels);
    count_elements(&run, counted, bins, bins.channels, first, size, counts);
  }
  group_barrier();

  await_previous();
  for (int channel = 0; channel < bins.channels; ++channel) {
    GLOBAL u32* row = (GLOBAL u32*)pixel_at(result, a.counts, 0, region * bins.channels + channel);
    const int start = channel * bins.bins - (int)first, stop = min(start + bins.bins, (int)size);
    for (int i = max(start, 0) + thread_index(); i < stop; i += group_size) {
      if (a.parts == 1) {
        row[i - start] = counts[i];
      } else if (counts[i] != 0) {
        atomic_add(&row[i - start], counts[i]);
      }
    }
  }
}
