// What the host passes to kernels. This text is also C++: gpu/arguments.hpp includes it.

enum { group_size = 256, warp_size = 32, group_warps = group_size / warp_size };

// Where an array's rows lie in the memory that is passed beside it.
typedef struct {
  u64 offset_bytes, stride_bytes;
  int width, height;
} Rows;

typedef struct {
  Rows from, to;
} Transform;

// ---- histogram, equalize, stats

enum { gray_levels = 256, run_pixels = 16 };

typedef struct {
  u64 sum, squares;
  u64 lowest, highest;  // keys: see stats.cl
} PartialStats;

// As HAARNESS_STAT_*.
enum {
  stat_elements, stat_sum, stat_squares, stat_squares_high, stat_min, stat_max, stat_min_at,
  stat_max_at, stat_in_range, stat_dot, stat_dot_high, stat_difference, stat_count
};

typedef struct {
  u64 offset_bytes;
  int partials, pixels;
} StatsResult;

// ---- integral

enum { band_rows = 4, stripe_columns = 16, stripe_slices = 4 * group_size / stripe_columns };

typedef struct {
  Rows image, table;
  int squared;
  int slice_bands;    // consecutive bands that one thread of sum_columns adds
  int padded_width;   // of the rows of column sums
  int slice_totals;   // the first of the rows that belong to slices, not bands
} IntegralArguments;

// ---- resize

enum { resize_tile_columns = 128, resize_tile_rows = 32 };

typedef struct ALIGNED(8) {
  int index, weight;
} Tap;

// An output may be stored in strips of 32 columns, one strip after the other.
enum { strip_pixels = warp_size };

// The part of one output that a group writes.
typedef struct {
  u64 offset_bytes;  // of the output, from that of Transform.to
  u64 strip_bytes;   // from a strip to the next
  int x, y;
  int columns, rows;
  int column_taps, row_taps;  // indices of the first
} ResizeTile;

// ---- detect

enum {
  stump_corners = 9,  // the most that a Haar stump may have, to be evaluated as one
  max_wide_stages = 24,
  wide_pairs = 512,
  wide_terms = 2816,
  batch_windows = group_size,
  corner_offset_bits = 20
};

typedef struct ALIGNED(8) {
  u32 first, second;
} Pair;

// A decision of a tree; tree t starts at split t. Corners are bytes from a window's entry.
typedef struct ALIGNED(16) {
  // Haar: 3 x 4 corners, then 3 weights and the threshold as f32.
  // LBP: the grid's 4 columns and 4 rows, then the subset.
  u32 feature[16];
  int next[2];  // left and right; 0 for a leaf
  float leaf[2];
} Split;

typedef struct ALIGNED(16) {
  int first_tree, tree_count;
  float threshold;
  int least_fill;  // windows per row of the bins below which they are better pooled
  // For stumps. Sums of votes below the one certainly fail; from the other on, they pass.
  int fail_below, pass_from;
  int first_chunk, chunk_count;
} Stage;

// Up to 32 Haar stumps of one stage, one for each lane.
typedef struct {
  u32 corners[stump_corners][warp_size];  // the weight, above corner_offset_bits of offset
  float thresholds[warp_size];
  int votes[warp_size];
} Chunk;

enum { joined_boxes, two_boxes, any_corners, stump_shapes };

// A stage's stumps in a Layout, by shape. LBP has only the first.
typedef struct {
  int first_pair[stump_shapes];
  int first_term[stump_shapes];
  int counts[stump_shapes];
} WideStage;

// All that depends on the step between windows.
typedef struct {
  int pitch;        // words from one row of a table to the next; odd
  int odd_columns;  // words from a row's even columns to its odd ones; 0 for step 1
  int table_words;  // of one table
  int tile_rows;
  int first_split, first_chunk;
  int wide_stage_count;
  u32 inner_corners[4];  // of the window shrunk by a pixel
  WideStage wide_stages[max_wide_stages];
  Pair pairs[wide_pairs];
  u16 terms[wide_terms];
} Layout;

typedef struct {
  Layout layouts[2];  // for steps 1 and 2
} DetectConstants;

// Up to 32 columns of windows, which one group searches.
typedef struct {
  u64 pixels;  // offset of its first pixel in the pyramid, whose levels are stored in strips
  u64 strip_bytes;
  int level, step;
  int column, row;
  int columns, rows;
} Tile;

// A level's part of the bitmap of windows that fail the first stage.
typedef struct {
  u32 first_word;
  int row_words;
  int step;
} BitmapLevel;

typedef struct {
  int window_width, window_height;
  float refused_norm;  // the least that rule 8 refuses
  int tilted;
  int stage_count;
  int chunked_stages;  // how many stages, from the first, have chunks
  int first_tile;
  int group_table_words;  // for tables in global memory
  u32 capacity;
} DetectArguments;

// A haarness_hit, whose spare word says that rule 7 skips it. A list's first item only holds, in
// `level`, how many were found; those beyond the capacity are not stored.
typedef struct {
  u32 level;
  int x, y;
  int skipped;
  u64 score_bits;
} Hit;
