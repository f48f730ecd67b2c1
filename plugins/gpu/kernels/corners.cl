// Sums of rectangles from a table of ENTRY, whose sums are ENTRY_SUM.

INLINE Corners upright_corners(Rows table, const int entry_bytes, int width, int height) {
  const i64 across = (i64)width * entry_bytes, down = height * table.stride_bytes;
  const Corners corners = {{0, across, down, across + down}};
  return corners;
}

INLINE GLOBAL const u8* entry_at(GLOBAL const u8* memory, Rows table, const int entry_bytes, int x,
                                 int y) {
  return pixel_at(memory, table, 0, y) + (u64)x * entry_bytes;
}

// A table of squares always has entries of ENTRY_SUM.
INLINE ENTRY_SUM corner_sum(GLOBAL const u8* origin, Corners corners, const int entry_bytes) {
  ENTRY_SUM entries[4];
  UNROLL for (int i = 0; i < 4; ++i) {
    GLOBAL const u8* entry = origin + corners.at[i];
    entries[i] = entry_bytes == sizeof(ENTRY) ? *(GLOBAL const ENTRY*)entry
                                              : *(GLOBAL const ENTRY_SUM*)entry;
  }
  return entries[0] - entries[1] - entries[2] + entries[3];
}

INLINE ENTRY_SUM area_sum(GLOBAL const u8* memory, Rows table, const int entry_bytes, Area area) {
  return corner_sum(entry_at(memory, table, entry_bytes, area.x, area.y),
                    upright_corners(table, entry_bytes, area.width, area.height), entry_bytes);
}
