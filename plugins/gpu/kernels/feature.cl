// A thread takes a window. Neighbouring threads read neighbouring entries, through the cache.

KERNEL feature(GLOBAL const u8* table, GLOBAL const u8* sums, GLOBAL const u8* squares,
               GLOBAL const int* origins, GLOBAL u8* result, const FeatureArguments a) {
  const u32 row = first_run() / a.result.width, column = first_run() % a.result.width;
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
    const double sum = area_sum(sums, a.sums, sizeof(ENTRY), window);
    const double variance =
        area * (double)area_sum(squares, a.squares, sizeof(ENTRY_SUM), window) - sum * sum;
    response = variance > 0 ? response * area / sqrt(variance) : 0;
  }
  ((GLOBAL double*)pixel_at(result, a.result, 0, row))[column] = response;
}
