// The D3Q19 lattice. Direction 0 rests, and 2 k + 1 and 2 k + 2 are opposite.
// The tables are functions over local arrays, which every compiler folds once the loops are unrolled.

enum { kDirections = 19, kLinks = kDirections - 1, kPairs = kLinks / 2 };

// The component of direction q along an axis: -1, 0 or 1.
TABLE int component(int q, int axis) {
  // clang-format off
  const int c[3][kDirections] = {{0, 1, -1, 0,  0, 0,  0, 1, -1,  1, -1, 1, -1,  1, -1, 0,  0,  0,  0},
                                 {0, 0,  0, 1, -1, 0,  0, 1, -1, -1,  1, 0,  0,  0,  0, 1, -1,  1, -1},
                                 {0, 0,  0, 0,  0, 1, -1, 0,  0,  0,  0, 1, -1, -1,  1, 1, -1, -1,  1}};
  // clang-format on
  return c[axis][q];
}

TABLE int opposite(int q) { return q == 0 ? 0 : ((q - 1) ^ 1) + 1; }

TABLE bool is_diagonal(int q) { return q > 6; }

TABLE double weight(int q) { return q == 0 ? 1.0 / 3 : is_diagonal(q) ? 1.0 / 36 : 1.0 / 18; }
