// The tilted table from the upright one S, both of SUM in the address space TABLE.
//
// With R(x, y) = S(x, y + 1) - S(x, y), the sum of row y left of x, tilted(X, Y) is the sum over
// y < Y of R(X + Y - y - 1, y) - R(X - Y + y, y), with x clamped to the image. The first term is a
// running sum down each diagonal that leans left, and the second down each that leans right.

// A table of an image of width x height pixels.
typedef struct {
  TABLE SUM* origin;
  i64 pitch;
  int odd_columns;  // where a row's odd columns start, if they are stored after the even ones
  int width, height;
} Table;

INLINE TABLE SUM* entry(Table table, int x, int y) {
  const int column = table.odd_columns != 0 ? x / 2 + x % 2 * table.odd_columns : x;
  return table.origin + y * table.pitch + column;
}

// Both take `diagonal` from 0 to width + height. All of the first must precede any of the second.
INLINE void start_tilted(Table sums, Table tilted, int diagonal) {
  int x = min(diagonal, sums.width), y = diagonal - x;
  SUM total = *entry(sums, x, y);
  *entry(tilted, x, y) = total;
  ROLLED for (--x, ++y; x >= 0 && y <= sums.height; --x, ++y) {
    total += *entry(sums, x, y) - *entry(sums, x, y - 1);
    *entry(tilted, x, y) = total;
  }
}

INLINE void finish_tilted(Table sums, Table tilted, int diagonal) {
  int x = max(diagonal - sums.height, 0), y = max(sums.height - diagonal, 0);
  SUM total = 0;
  ROLLED for (; x < sums.width && y < sums.height; ++x, ++y) {
    total += *entry(sums, x, y + 1) - *entry(sums, x, y);
    *entry(tilted, x + 1, y + 1) -= total;
  }
}
