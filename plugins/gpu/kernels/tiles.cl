// A group takes a tile of the image, each warp one of its rows at a time, and each lane a few
// neighbouring columns.

enum { lane_runs = ELEMENT_BYTES == 4 ? 2 : 1, lane_run_elements = lane_columns / lane_runs };
enum { staged_columns = tile_columns + tile_columns / 16 };

// One entry of padding after every 16 keeps the lanes' accesses in different banks.
INLINE int staged_at(u32 column) { return column + column / 16; }

typedef struct {
  int span, band;
  int x, y;
  int bottom;
} TilePlace;

INLINE TilePlace own_tile(TileArguments a) {
  const int span = group_index() % a.spans, band = group_index() / a.spans, y = band * a.tile_rows;
  const TilePlace tile = {span, band, span * tile_columns, y,
                          y + min(a.tile_rows, a.image.height - y)};
  return tile;
}

typedef struct {
  Run runs[lane_runs];
} LaneElements;

// The lane's elements in a row of the tile; 0 outside it.
INLINE LaneElements load_lane(GLOBAL const u8* memory, Rows image, TilePlace tile, u32 y) {
  LaneElements lane = {{{{0}}}};
  UNROLL for (int i = 0; i < lane_runs; ++i) {
    const int x = tile.x + lane_index() * lane_columns + i * lane_run_elements;
    if (x < image.width && y < (u32)tile.bottom) {
      lane.runs[i] = load_items(memory, image, x, y, lane_run_elements, ELEMENT_BYTES);
    }
  }
  return lane;
}

INLINE Sum term_of(const LaneElements* lane, const int index, int squared) {
  const Sum value = element_of(&lane->runs[index / lane_run_elements], index % lane_run_elements);
  return squared ? value * value : value;
}
