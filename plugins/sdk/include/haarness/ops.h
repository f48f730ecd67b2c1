/* The built-in ops: their inputs, outputs and parameters. The `reference` plugin is their
 * specification, and a backend that cannot give its very bytes declines the node.
 *
 * The one exception is a sum over F32 elements. Its terms are exact in f64, and a backend may add
 * them in any order, provided that a plan always adds them in the same one. A NaN may be any NaN.
 */
#ifndef HAARNESS_OPS_H
#define HAARNESS_OPS_H

#include <stdint.h>

/* It lies inside the image, and neither side is 0. */
typedef struct haarness_region {
  int32_t x, y, width, height;
} haarness_region;

/* All four corners lie in 0..window_width by 0..window_height, and neither side is 0. A tilted
 * rectangle's corners are (x, y), (x + width, y + width), (x - height, y + height) and
 * (x + width - height, y + width + height). Its sum, or an upright one's, is that of a table's
 * entries at those corners: ((first - second) - third) + fourth. */
typedef struct haarness_rect {
  int32_t x, y, width, height;
  float weight;
} haarness_rect;

/* image (U8, U16 or F32; w x h) -> sum, squares, tilted; each optional, and (w + 1) x (h + 1).
 * sum(X, Y) and squares(X, Y) add the pixels with x < X and y < Y; tilted(X, Y) adds those with
 * y < Y and |x - X + 1| <= Y - y - 1. For F32 all are F64, and a pixel that is not finite may spoil
 * any tilted entry below it. Otherwise squares is I64, and the others are both I64 or, for U8 only,
 * both I32. */
#define HAARNESS_OP_INTEGRAL "integral"
enum { HAARNESS_TABLE_SUM, HAARNESS_TABLE_SQUARES, HAARNESS_TABLE_TILTED, HAARNESS_TABLE_COUNT };

/* an upright table (I32, I64 or F64), haarness_box_sums_params -> each region's sum
 * (I64, or F64 from F64; region_count x 1). */
#define HAARNESS_OP_BOX_SUMS "box_sums"
typedef struct haarness_box_sums_params {
  uint32_t size;
  const haarness_region* regions;
  int32_t region_count;
} haarness_box_sums_params;

/* table, sum, squares; haarness_feature_params -> a Haar feature's responses (F64).
 * `table` is upright or tilted, as the feature is. The response is 0 + weight * sum + ... over the
 * rectangles, in order and in f64. If `sum` and `squares` are both present, it becomes
 * response * A / sqrt(v), or 0 for a flat window. A is the window's area, and v = A * Q - S * S in
 * f64. For integers, S and Q are the exact sums of d and d * d, where d is a pixel less the
 * window's mean rounded (sum / A + 0.5 in f64, truncated), so nothing cancels; a window is flat
 * where v is 0. For F64 tables, d is the pixel; a window is flat, as far as the tables can tell,
 * unless v is above 2^-40 * A times the entry of `squares` at its bottom-right corner. */
#define HAARNESS_OP_FEATURE "feature"
enum { HAARNESS_MAX_FEATURE_RECTS = 16 };
typedef struct haarness_feature_params {
  uint32_t size;
  int32_t window_width, window_height;
  int32_t tilted;
  int32_t rect_count;
  haarness_rect rects[HAARNESS_MAX_FEATURE_RECTS];
  /* Element (i, j) is for the window at (i * step, j * step), unless there are `origins`: x and y
   * for each element of an output of one row. Every window lies inside the image. */
  int32_t step;
  const int32_t* origins;
} haarness_feature_params;

/* image (U8, U16 or I32), optional mask (U8), haarness_histogram_params -> counts (I32), with
 * `bins` columns and a row for each channel of each region. Only pixels whose mask is not 0 count.
 * With several channels, a pixel is that many neighbouring elements of the image, and one of the
 * mask. */
#define HAARNESS_OP_HISTOGRAM "histogram"
typedef struct haarness_histogram_params {
  uint32_t size;
  /* v counts where 0 <= v - low < span, in bin (v - low) * bins / span, rounded down. Bins are 2 to
   * 65,536, `low` is an I32 and `span` is 1 to 2^32. For U8 they are always 256, 0 and 256. */
  int32_t bins;
  int64_t low, span;
  int32_t channels; /* 1 to 4 */
  int32_t region_count;
  const haarness_region* regions; /* at least one, in pixels; they may overlap */
} haarness_histogram_params;

/* image (U8) -> image (U8), with its histogram flattened as by OpenCV's equalizeHist. */
#define HAARNESS_OP_EQUALIZE "equalize"

/* image (U8), haarness_clahe_params -> image (U8), as by OpenCV's CLAHE. */
#define HAARNESS_OP_CLAHE "clahe"
typedef struct haarness_clahe_params {
  uint32_t size;
  int32_t columns, rows; /* of tiles; at most 256 each */
  /* The tiles cover the image. Past its edges, it is mirrored without repeating the last pixel. */
  int32_t tile_width, tile_height;
  int32_t clip; /* the most that a level of a tile may count; 0 for no limit */
} haarness_clahe_params;

/* image (U8, U16, I32 or F32), optional mask (U8), optional `other` (like the image),
 * haarness_stats_params -> the fields below (I64, or F64 for F32), in a row for each cell.
 * Only elements whose mask is not 0 count. Fields that are not wanted are 0. */
#define HAARNESS_OP_STATS "stats"
enum {
  HAARNESS_STAT_ELEMENTS, /* how many count; always given */
  HAARNESS_STAT_SUM,
  HAARNESS_STAT_SUM_SQUARES, /* the low 64 of 128 bits; all of it for F32 */
  HAARNESS_STAT_SUM_SQUARES_HIGH,
  /* These four pass over NaN, and give a zero as +0. A position is y * width + x of the first such
   * element in row order. Where there is none, the values are 0 and the positions -1. */
  HAARNESS_STAT_MIN,
  HAARNESS_STAT_MAX,
  HAARNESS_STAT_MIN_AT,
  HAARNESS_STAT_MAX_AT,
  HAARNESS_STAT_IN_RANGE, /* how many have low <= v <= high */
  HAARNESS_STAT_DOT,      /* with `other`: the low 64 of 128 signed bits; all of it for F32 */
  HAARNESS_STAT_DOT_HIGH,
  HAARNESS_STAT_DIFFERENCE, /* the sum of |v - other|; for F32 the subtraction is in f64 */
  HAARNESS_STAT_COUNT
};
enum {
  HAARNESS_WANT_SUM = 1,
  HAARNESS_WANT_SQUARES = 2,
  HAARNESS_WANT_EXTREMES = 4,
  HAARNESS_WANT_IN_RANGE = 8,
  HAARNESS_WANT_DOT = 16,
  HAARNESS_WANT_DIFFERENCE = 32
};
typedef struct haarness_stats_params {
  uint32_t size;
  uint32_t wanted;
  /* Cells, in row order. Column i starts at x = i * width / columns, rounded down; none is empty.
   */
  int32_t columns, rows;
  double low, high; /* values of the image's type; low > high for an empty range */
} haarness_stats_params;

/* image (U8, U16, I32 or F32; w x h) -> each row's sum (h x 1), each column's sum (w x 1); each
 * optional, and I64, or F64 for F32. */
#define HAARNESS_OP_PROJECTIONS "projections"

/* image (U8) -> image (U8) of the output's size, as by OpenCV's INTER_LINEAR_EXACT. */
#define HAARNESS_OP_RESIZE "resize"

/* image (U8), haarness_detect_params -> a list of haarness_hit. docs/detection.md has the rules. */
#define HAARNESS_OP_DETECT "detect"

/* A decision in a tree. Haar: go left where the feature, 1 to 3 rectangles, is below `threshold`.
 * LBP: rects[0] is the top-left of 3 x 3 cells; go left where `subset` has the code's bit set. */
typedef struct haarness_split {
  haarness_rect rects[3];
  int32_t rect_count;
  int32_t tilted;
  float threshold;
  uint32_t subset[8];
  /* Above 0, a later split of the tree; otherwise minus a leaf. Both count within the tree. */
  int32_t left, right;
} haarness_split;

/* It has split_count + 1 leaves. With one split, the left leaf is 0 and the right one 1. */
typedef struct haarness_tree {
  int32_t first_split, split_count, first_leaf;
} haarness_tree;

/* A window fails where the sum of the trees' leaves, in f64, is below `threshold`. */
typedef struct haarness_stage {
  int32_t first_tree, tree_count;
  float threshold;
} haarness_stage;

enum { HAARNESS_HAAR = 1, HAARNESS_LBP = 2 };

/* Facts that the host has proved about a cascade. */
enum {
  HAARNESS_HAS_TILTED = 1,
  HAARNESS_ONLY_STUMPS = 2,     /* every tree has one split */
  HAARNESS_INTEGER_WEIGHTS = 4, /* a feature's f32 weighted sum equals the one in int32 */
  HAARNESS_EXACT_SUMS = 8       /* no stage's f64 sum rounds, in whatever order it is added */
};

enum { HAARNESS_MAX_WINDOW_SIDE = 1024, HAARNESS_MAX_WINDOW_AREA = 65536 };

/* Every number is finite. There is at least one stage, and each has at least one tree. Trees,
 * splits and leaves are stored in the order of their stages, without gaps. */
typedef struct haarness_cascade {
  uint32_t size;
  int32_t kind;
  uint32_t facts;
  int32_t window_width, window_height; /* at least 3 */
  int32_t stage_count, tree_count, split_count, leaf_count;
  const haarness_stage* stages;
  const haarness_tree* trees;
  const haarness_split* splits;
  const float* leaves;
} haarness_cascade;

/* The image, resized to width x height, and searched at columns x rows windows (at least one),
 * `step` (1 or 2) pixels apart. Every window lies inside. */
typedef struct haarness_level {
  int32_t width, height;
  int32_t step;
  int32_t columns, rows;
  float scale; /* from the level's pixels to the image's */
} haarness_level;

typedef struct haarness_detect_params {
  uint32_t size;
  const haarness_cascade* cascade;
  const haarness_level* levels; /* largest first; there may be none */
  int32_t level_count;
} haarness_detect_params;

/* A window that passes every stage and is not skipped: the unbroken run of windows directly to
 * its left that fail the first stage has an even length. */
typedef struct haarness_hit {
  int32_t level;
  int32_t x, y; /* the window's origin, in the level's pixels */
  int32_t zero;
  double score; /* the last stage's sum */
} haarness_hit;

#endif
