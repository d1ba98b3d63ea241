// Medians over time and space. As in NumPy, a NaN among the values makes their median NaN.

#include "kernels/fields/networks.h"

FUNCTION lanes nan_or(lanes candidate, lanes otherwise) {
  return candidate != candidate ? candidate : otherwise;  // NOLINT(misc-redundant-expression)
}

// It cannot overflow.
#define MEAN_OF_TWO(a, b) ((a) * 0.5F + (b) * 0.5F)

// A network's wires past the last frame carry the lowest and the highest value in turn. The median of an odd number of
// frames is then its lower middle value, and that of an even number the mean of both.
TABLE bool pads_with_highest(int wire) { return wire % 2 != 0; }

// clang-format off
#define FRAME_MIDDLE(wires)                                                       \
  FUNCTION struct Middle middle_of_##wires##_frames(lanes* v) {                   \
    lanes any_nan = v[0];                                                         \
    UNROLL                                                                        \
    for (int i = 1; i < (wires); ++i) any_nan = nan_or(v[i], any_nan);            \
    struct Middle middle = middle_of_##wires(v);                                  \
    middle.lower = nan_or(any_nan, middle.lower);                                 \
    return middle;                                                                \
  }
// clang-format on
FRAME_MIDDLE(8)
FRAME_MIDDLE(16)
FRAME_MIDDLE(32)
FRAME_MIDDLE(64)
#undef FRAME_MIDDLE

// The 3 x 3 x 3 median, in the three stages of a stencil: see kernels/fields/stencils.h. A row or a plane is its values
// in order, and then a NaN if there is one.
// NOLINTNEXTLINE(performance-enum-size): also OpenCL C
#define STENCIL_SIZES(name, row, plane) enum { name##_row_size = (row), name##_plane_size = (plane) }
STENCIL_SIZES(median, 4, 10);

FUNCTION void median_along_x(lanes a, lanes b, lanes c, lanes* row) {
  row[0] = a;
  row[1] = b;
  row[2] = c;
  sort_3(row, 1);
  row[3] = nan_or(a, nan_or(b, c));
}

FUNCTION void join_triples(const lanes* a, const lanes* b, const lanes* c, lanes* all) {
  UNROLL
  for (int i = 0; i < 3; ++i) {
    all[i] = a[i];
    all[3 + i] = b[i];
    all[6 + i] = c[i];
  }
}

FUNCTION void median_along_y(const lanes* a, const lanes* b, const lanes* c, lanes* plane) {
  join_triples(a, b, c, plane);
  merge_triples(plane);
  plane[9] = nan_or(a[3], nan_or(b[3], c[3]));
}

FUNCTION lanes median_along_z(const lanes* a, const lanes* b, const lanes* c) {
  return nan_or(a[9], nan_or(b[9], nan_or(c[9], median_of_sorted_nines(a, b, c))));
}
