// The directions of the D3Q27 lattice, of which D3Q19 takes the first 19. Direction 0 rests, and 2 k + 1 and 2 k + 2
// are opposite. The tables are functions over local arrays, which every compiler folds once the loops are unrolled.

enum { kD3Q19 = 19, kD3Q27 = 27 };

// The component of direction q along an axis: -1, 0 or 1.
TABLE int component(int q, int axis) {
  // clang-format off
  const int c[3][kD3Q27] = {
      {0, 1, -1, 0,  0, 0,  0, 1, -1,  1, -1, 1, -1,  1, -1, 0,  0,  0,  0, 1, -1,  1, -1,  1, -1,  1, -1},
      {0, 0,  0, 1, -1, 0,  0, 1, -1, -1,  1, 0,  0,  0,  0, 1, -1,  1, -1, 1, -1,  1, -1, -1,  1, -1,  1},
      {0, 0,  0, 0,  0, 1, -1, 0,  0,  0,  0, 1, -1, -1,  1, 1, -1, -1,  1, 1, -1, -1,  1,  1, -1, -1,  1}};
  // clang-format on
  return c[axis][q];
}

TABLE int opposite(int q) { return q == 0 ? 0 : ((q - 1) ^ 1) + 1; }

// Through an edge or a corner of the cell.
TABLE bool is_diagonal(int q) { return q > 6; }

TABLE double weight_in(int directions, int q) {
  if (directions == kD3Q19) return q == 0 ? 1.0 / 3 : is_diagonal(q) ? 1.0 / 36 : 1.0 / 18;
  return q == 0 ? 8.0 / 27 : q >= kD3Q19 ? 1.0 / 216 : is_diagonal(q) ? 1.0 / 54 : 2.0 / 27;
}
