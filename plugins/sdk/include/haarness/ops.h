/* The built-in ops: their inputs, outputs and parameters. The `reference` plugin is their
 * specification, and a backend that cannot give its very bytes declines the node. */
#ifndef HAARNESS_OPS_H
#define HAARNESS_OPS_H

#include <stdint.h>

/* image (U8, w x h) -> sum, squares, tilted; each optional, and (w + 1) x (h + 1).
 * sum(X, Y) and squares(X, Y) add the pixels with x < X and y < Y; tilted(X, Y) adds those with
 * y < Y and |x - X + 1| <= Y - y - 1. squares is I64; the others are both I32 or both I64. */
#define HAARNESS_OP_INTEGRAL "integral"
enum { HAARNESS_TABLE_SUM, HAARNESS_TABLE_SQUARES, HAARNESS_TABLE_TILTED, HAARNESS_TABLE_COUNT };

/* image (U8) -> the count of each level (I32, 256 x 1). */
#define HAARNESS_OP_HISTOGRAM "histogram"

/* image (U8) -> image (U8), with its histogram flattened as by OpenCV's equalizeHist. */
#define HAARNESS_OP_EQUALIZE "equalize"

/* image (U8) -> the values below (I64, HAARNESS_STAT_COUNT x 1).
 * A position is y * width + x of the first such pixel in row order. */
#define HAARNESS_OP_STATS "stats"
enum {
  HAARNESS_STAT_SUM,
  HAARNESS_STAT_SUM_SQUARES,
  HAARNESS_STAT_MIN,
  HAARNESS_STAT_MAX,
  HAARNESS_STAT_MIN_AT,
  HAARNESS_STAT_MAX_AT,
  HAARNESS_STAT_COUNT
};

/* image (U8) -> image (U8) of the output's size, as by OpenCV's INTER_LINEAR_EXACT. */
#define HAARNESS_OP_RESIZE "resize"

/* image (U8), haarness_detect_params -> a list of haarness_hit. docs/detection.md has the rules. */
#define HAARNESS_OP_DETECT "detect"

/* All four corners lie in 0..window_width by 0..window_height, and neither side is 0. A tilted
 * rectangle's corners are (x, y), (x - height, y + height), (x + width, y + width) and
 * (x + width - height, y + width + height). */
typedef struct haarness_rect {
  int32_t x, y, width, height;
  float weight;
} haarness_rect;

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
