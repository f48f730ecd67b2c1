// What the host passes to the kernels of general.cmake. This text is also C++: ops/general.hpp
// includes it. An optional array that is absent has Rows of width 0.

typedef struct {
  int x, y, width, height;
} Area;

// ---- cell_stats

typedef struct {
  Rows image, mask, other, result;
  int columns, rows;
  u32 team;       // the threads of a group that share a cell: 1, warp_size or group_size
  u32 parts;      // the groups that share a cell
  u32 fields;     // a bit for each stat_* to find; a position goes with its extreme
  u32 low, high;  // the bits of an I32 or F32
} CellArguments;

// ---- region_histogram

typedef struct {
  Rows image, mask, counts;
  int whole;           // whether the only region is the image
  int parts, slices;   // a group counts one part of a region's pixels, into one slice of its bins
  int slice_counters;  // a region has a counter for each bin of each channel
} RegionArguments;

// With d = v - low modulo 2^32, v counts where d <= last. Its bin is d times a fixed-point number.
typedef struct {
  u32 low, last;
  u32 integer, fraction_high, fraction_low;
  int bins, channels;
} Bins;

// ---- tile_sums, deep_integral

enum { lane_columns = 8, tile_columns = warp_size * lane_columns, group_diagonals = 8 };

// Tile (span, band) starts at (span * tile_columns, band * tile_rows).
typedef struct {
  Rows image, table;
  int spans, bands, tile_rows;
  int squared;
  int by_row, by_column;  // which of a tile's sums are wanted
} TileArguments;

// `count` rows of `width` partial sums, packed tight.
typedef struct {
  u64 offset_bytes;  // of the totals
  int width, count;
} Parts;

typedef struct {
  Parts by_row, by_column;
  int running;  // each part becomes the sum of those before it, and there are no totals
} PartsArguments;

typedef struct {
  Rows sums, tilted;
  int lean;  // -1, then 1
} TiltArguments;

// ---- box_sums, feature

enum { most_feature_rects = 16 };

// In bytes from the entry at a window's origin, in the order of haarness_rect's comment.
typedef struct {
  i64 at[4];
} Corners;

typedef struct {
  Rows table, sums, squares, result;
  Corners rects[most_feature_rects];
  u64 weight_bits[most_feature_rects];  // f64
  int rect_count;
  int window_width, window_height;
  int step;  // 0 for a list of origins
} FeatureArguments;

// ---- clahe

enum { blend_columns = 4, blend_rows = 4 };

typedef struct {
  Rows image, result;
  int columns, rows;
  int tile_width, tile_height;
  u32 clip;
  float scale, per_column, per_row;  // 255 / a tile's area, and 1 / each of its sides
} ClaheArguments;
