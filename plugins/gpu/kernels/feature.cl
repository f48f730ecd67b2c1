// A thread takes a window. Neighbouring threads read neighbouring entries, through the cache.

KERNEL feature(GLOBAL const u8* table, GLOBAL const u8* sums, GLOBAL const u8* squares,
               GLOBAL const int* origins, GLOBAL u8* result, const FeatureArguments a) {
  const u32 row = launch_index() / a.result.width, column = launch_index() % a.result.width;
  if (row >= (u32)a.result.height) return;
  const Area window = {a.step == 0 ? origins[2 * column] : (int)column * a.step,
                       a.step == 0 ? origins[2 * column + 1] : (int)row * a.step, a.window_width,
                       a.window_height};
  GLOBAL const u8* origin = entry_at(table, a.table, sizeof(ENTRY), window.x, window.y);
  double response = 0;
  for (int i = 0; i < a.rect_count; ++i) {
    response += as_double(a.weight_bits[i]) * (double)corner_sum(origin, a.rects[i], sizeof(ENTRY));
  }
  if (a.sums.width != 0) {
    const double area = (double)window.width * window.height;
    ENTRY_SUM sum = area_sum(sums, a.sums, sizeof(ENTRY), window);
    ENTRY_SUM square_sum = area_sum(squares, a.squares, sizeof(ENTRY_SUM), window);
    double noise = 0;
    if ((ENTRY_SUM)0.5 == 0) {
      // Integers are taken from their rounded mean, so that nothing cancels.
      const int mean = (int)((double)sum / area + 0.5);
      const ENTRY_SUM offset = sum - (ENTRY_SUM)window.width * window.height * mean;
      square_sum = square_sum - mean * sum - mean * offset;
      sum = offset;
    } else {
      noise = 0x1p-40 * area *
              *(GLOBAL const ENTRY_SUM*)entry_at(squares, a.squares, sizeof(ENTRY_SUM),
                                                 window.x + window.width, window.y + window.height);
    }
    const double variance = area * (double)square_sum - (double)sum * (double)sum;
    response = variance > noise ? response * area / sqrt(variance) : 0;
  }
  ((GLOBAL double*)pixel_at(result, a.result, 0, row))[column] = response;
}
