// A thread takes a region.

KERNEL box_sums(GLOBAL const u8* table, GLOBAL const Area* regions, GLOBAL u8* result,
                const Transform rows) {
  if (first_run() >= (u32)rows.to.width) return;
  GLOBAL ENTRY_SUM* sums = (GLOBAL ENTRY_SUM*)pixel_at(result, rows.to, 0, 0);
  sums[first_run()] = area_sum(table, rows.from, sizeof(ENTRY), regions[first_run()]);
}
