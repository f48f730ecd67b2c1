// A thread takes a region.

KERNEL box_sums(GLOBAL const u8* table, GLOBAL const Area* regions, GLOBAL u8* result,
                const Transform rows) {
  if (launch_index() >= (u32)rows.to.width) return;
  GLOBAL ENTRY_SUM* sums = (GLOBAL ENTRY_SUM*)pixel_at(result, rows.to, 0, 0);
  sums[launch_index()] = area_sum(table, rows.from, sizeof(ENTRY), regions[launch_index()]);
}
