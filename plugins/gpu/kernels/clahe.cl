// region_histogram.cl counts the pixels that each tile has inside the image. level_tiles turns the
// counts into tables of new levels, and blend_tiles mixes four of those for each pixel. The host
// does all the f32 divisions.

INLINE int mirrored(u32 position, u32 size) {
  if (position < size) return position;
  const u32 period = max(2 * (size - 1), 1u);
  return min(position % period, period - position % period);
}

INLINE void count_mirrored(GLOBAL const u8* memory, Rows image, Area area, LOCAL u32* counts) {
  for (u32 i = thread_index(); i < (u32)(area.width * area.height); i += group_size) {
    const int x = mirrored(area.x + i % area.width, image.width);
    const int y = mirrored(area.y + i / area.width, image.height);
    atomic_add(&counts[*pixel_at(memory, image, x, y)], 1);
  }
}

// A group takes a tile, and each thread replaces a level's count with its new level, as an f32.
KERNEL level_tiles(GLOBAL const u8* image, GLOBAL u32* tables, const ClaheArguments a) {
  SHARED u32 scratch[scan_scratch];
  SHARED u32 outside[gray_levels];
  let_next_start();
  const u32 level = thread_index();
  const int x = group_index() % a.columns * a.tile_width;
  const int y = group_index() / a.columns * a.tile_height;
  const int width = min(max(a.image.width - x, 0), a.tile_width);
  const int height = min(max(a.image.height - y, 0), a.tile_height);
  const Area beside = {x + width, y, a.tile_width - width, a.tile_height};
  const Area below = {x, y + height, width, a.tile_height - height};
  outside[level] = 0;
  group_barrier();
  count_mirrored(image, a.image, beside, outside);
  count_mirrored(image, a.image, below, outside);
  group_barrier();
  await_previous();
  u32 count = tables[launch_index()] + outside[level];

  // What is clipped off is shared equally, and the remainder given to evenly spaced levels.
  const u32 kept = a.clip == 0 ? count : min(count, a.clip);
  const u32 excess = group_reduce(fold_add, count - kept, scratch);
  const u32 remainder = excess % gray_levels, spacing = gray_levels / max(remainder, 1u);
  count = kept + excess / gray_levels + (level % spacing == 0 && level / spacing < remainder);
  u32 darker = count, total = 0;
  group_prefixes(&darker, &total, 1, scratch);
  tables[launch_index()] = as_uint(min(rint((float)(darker + count) * a.scale), 255.0f));
}

// The two tiles whose centres lie on either side of a pixel, and the second one's share.
typedef struct {
  int first, second;
  float share;
} Between;

INLINE Between between_tiles(int position, float per_pixel, int tiles) {
  const float place = (float)position * per_pixel - 0.5f, before = floor(place);
  const Between between = {min(max((int)before, 0), tiles - 1), min((int)before + 1, tiles - 1),
                           place - before};
  return between;
}

INLINE float blend(Between between, float first, float second) {
  return first * (1.0f - between.share) + second * between.share;
}

// A thread takes a few columns of a few rows.
KERNEL blend_tiles(GLOBAL const u8* image, GLOBAL const float* tables, GLOBAL u8* result,
                   const ClaheArguments a) {
  const u32 blocks = ((u32)a.image.width + blend_columns - 1) / blend_columns;
  const u32 x = launch_index() % blocks * blend_columns, top = launch_index() / blocks * blend_rows;
  const int columns = min(a.image.width - (int)x, (int)blend_columns);
  u32 words[blend_rows];
  UNROLL for (int r = 0; r < blend_rows; ++r) {
    if (top + r >= (u32)a.image.height) break;
    words[r] = load_items(image, a.image, x, top + r, blend_columns, 1).words[0];
  }
  await_previous();
  UNROLL for (int r = 0; r < blend_rows; ++r) {
    if (top + r >= (u32)a.image.height) break;
    const Between down = between_tiles(top + r, a.per_row, a.rows);
    u32 word = 0;
    UNROLL for (int i = 0; i < blend_columns; ++i) {
      const Between across = between_tiles(x + i, a.per_column, a.columns);
      float levels[2];
      UNROLL for (int k = 0; k < 2; ++k) {
        const u32 row = (k == 0 ? down.first : down.second) * a.columns;
        const u32 level = row * gray_levels + pixel_in(words[r], i);
        levels[k] = blend(across, tables[level + across.first * gray_levels],
                          tables[level + across.second * gray_levels]);
      }
      word |= min((u32)rint(blend(down, levels[0], levels[1])), 255u) << 8 * i;
    }
    GLOBAL u8* to = (GLOBAL u8*)pixel_at(result, a.result, x, top + r);
    if (columns == blend_columns && (size_t)to % 4 == 0) {
      *(GLOBAL u32*)to = word;
    } else {
      for (int i = 0; i < columns; ++i) to[i] = pixel_in(word, i);
    }
  }
}
