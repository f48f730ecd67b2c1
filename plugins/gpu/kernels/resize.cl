// Fixed-point bilinear resizing to any number of outputs at once, with taps from the host. A warp
// writes a few rows of a tile, and each lane every 32nd pixel of those.

enum { lane_columns = resize_tile_columns / warp_size, warp_rows = resize_tile_rows / group_warps };

// A second sample of weight 0 may lie outside the image.
INLINE u32 blend_across(GLOBAL const u8* row, Tap tap) {
  GLOBAL const u8* pixels = row + (u32)tap.index;
  u32 blend = pixels[0] * (256 - tap.weight);
  if (tap.weight != 0) blend += pixels[1] * tap.weight;
  return blend;
}

KERNEL resize(GLOBAL const u8* __restrict__ image, GLOBAL const ResizeTile* __restrict__ tiles,
              GLOBAL const Tap* __restrict__ taps, GLOBAL u8* __restrict__ result,
              const Transform rows) {
  const ResizeTile tile = tiles[group_index()];
  Rows to = rows.to;
  to.offset_bytes += tile.offset_bytes + tile.x / strip_pixels * tile.strip_bytes;

  Tap across[lane_columns];
  UNROLL for (int i = 0; i < lane_columns; ++i) {
    across[i] = taps[tile.column_taps + min(lane_index() + i * warp_size, tile.columns - 1)];
  }
  const int first_y = warp_index() * warp_rows;
  ROLLED for (int y = first_y; y < min(first_y + warp_rows, tile.rows); ++y) {
    const Tap down = taps[tile.row_taps + y];
    GLOBAL const u8* upper = pixel_at(image, rows.from, 0, down.index);
    GLOBAL const u8* lower = down.weight != 0 ? upper + rows.from.stride_bytes : upper;
    u32 blends[lane_columns];
    UNROLL for (int i = 0; i < lane_columns; ++i) {
      blends[i] = blend_across(upper, across[i]) * (256 - down.weight) +
                  blend_across(lower, across[i]) * down.weight + 32768;
    }
    GLOBAL u8* row = (GLOBAL u8*)pixel_at(result, to, lane_index(), tile.y + y);
    UNROLL for (int i = 0; i < lane_columns; ++i) {
      if (lane_index() + i * warp_size < tile.columns) row[i * tile.strip_bytes] = blends[i] >> 16;
    }
  }
}
