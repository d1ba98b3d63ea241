// The 3 x 3 x 3 stencils on real numbers. Like the median, each has three stages, whose results neighbouring voxels
// share: NAME_along_x makes a row of three values, NAME_along_y a plane of three rows, and NAME_along_z the result of
// three planes. Rows and planes are arrays of NAME_row_size and NAME_plane_size lanes, and not structs, whose copies
// NVIDIA's OpenCL compiler can lose. The back end defines `all_lanes`, which spreads a number over the lanes.
//
// In the fluid_ stencils NaN marks the solid, which takes no part and stays NaN.

// The weights are powers of two, so the result is the same with and without fused multiplication.
FUNCTION lanes triangle(lanes a, lanes b, lanes c) { return (a + c) * 0.25F + b * 0.5F; }

STENCIL_SIZES(triangle, 1, 1);

FUNCTION void triangle_along_x(lanes a, lanes b, lanes c, lanes* row) { *row = triangle(a, b, c); }

FUNCTION void triangle_along_y(const lanes* a, const lanes* b, const lanes* c, lanes* plane) {
  *plane = triangle(*a, *b, *c);
}

FUNCTION lanes triangle_along_z(const lanes* a, const lanes* b, const lanes* c) { return triangle(*a, *b, *c); }

FUNCTION lanes by_phase(lanes value, lanes in_fluid, lanes in_solid) {
  return value == value ? in_fluid : in_solid;  // NOLINT(misc-redundant-expression)
}

FUNCTION lanes fluid_value(lanes value) { return by_phase(value, value, all_lanes(0)); }
FUNCTION lanes fluid_weight(lanes value) { return by_phase(value, all_lanes(1), all_lanes(0)); }

// The weighted sum, the sum of the weights, and the value in the centre.
STENCIL_SIZES(fluid_triangle, 3, 3);

FUNCTION void fluid_triangle_along_x(lanes a, lanes b, lanes c, lanes* row) {
  row[0] = triangle(fluid_value(a), fluid_value(b), fluid_value(c));
  row[1] = triangle(fluid_weight(a), fluid_weight(b), fluid_weight(c));
  row[2] = b;
}

FUNCTION void fluid_triangle_along_y(const lanes* a, const lanes* b, const lanes* c, lanes* plane) {
  plane[0] = triangle(a[0], b[0], c[0]);
  plane[1] = triangle(a[1], b[1], c[1]);
  plane[2] = b[2];
}

FUNCTION lanes fluid_triangle_along_z(const lanes* a, const lanes* b, const lanes* c) {
  const lanes weight = by_phase(b[2], triangle(a[1], b[1], c[1]), all_lanes(1));
  return nan_or(b[2], triangle(a[0], b[0], c[0]) / weight);
}

// The plain values. Their number differs from voxel to voxel, so no sorting can be shared.
STENCIL_SIZES(fluid_median, 3, 9);

FUNCTION void fluid_median_along_x(lanes a, lanes b, lanes c, lanes* row) {
  row[0] = a;
  row[1] = b;
  row[2] = c;
}

FUNCTION void fluid_median_along_y(const lanes* a, const lanes* b, const lanes* c, lanes* plane) {
  join_triples(a, b, c, plane);
}

FUNCTION lanes fluid_median_along_z(const lanes* a, const lanes* b, const lanes* c) {
  // The solid and the five spare wires carry infinities of alternating sign, as with frames.
  lanes v[32];
  lanes padding = all_lanes(INFINITY);
  UNROLL
  for (int i = 0; i < 32; ++i) {
    const lanes value = i < 9 ? a[i % 9] : i < 18 ? b[i % 9] : i < 27 ? c[i % 9] : all_lanes(NAN);
    v[i] = by_phase(value, value, padding);
    padding = by_phase(value, padding, -padding);
  }
  const struct Middle middle = middle_of_32(v);
  return nan_or(b[4], padding < all_lanes(0) ? middle.lower : MEAN_OF_TWO(middle.lower, middle.upper));
}
