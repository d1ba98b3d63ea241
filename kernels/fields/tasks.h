// What a field kernel is told about its arrays. These are indexed [z][y][x][component].

#include "kernels/fields/reciprocal.h"

// What lies beyond the faces of the box: the values of Borders.
enum { ZERO_BORDERS, EDGE_BORDERS, PERIODIC_BORDERS };  // NOLINT(performance-enum-size): also OpenCL C

struct StencilBox {
  int width;  // the values in a row
  int components;
  int rows;
  int planes;
  int borders;
};

FUNCTION bool reads_nothing(int index, int count, int borders) {
  return borders == ZERO_BORDERS && (index < 0 || index >= count);
}

// The index in [0, count) that stands for one up to `step` outside. It is a valid one even where nothing is read.
FUNCTION int within_borders(int index, int count, int step, int borders) {
  const int inwards = borders == PERIODIC_BORDERS ? count : step;
  return index < 0 ? index + inwards : index >= count ? index - inwards : index;
}

// The output's byte (x, y, z) is the input's byte offset + x + y row_stride + z plane_stride if it lies in the window
// [first, last), and is 0 otherwise.
struct RowCopy {
  struct Reciprocal row_bytes;
  struct Reciprocal rows;  // in a plane
  u64 bytes;
  i64 offset;
  i64 row_stride;
  i64 plane_stride;
  int first[3];
  int last[3];
};

// Matrices of height x width voxels, each of which is transposed. Strides are in voxels.
struct MatrixBatch {
  int width;
  int height;
  u64 count;
  u64 in_row_stride;
  u64 in_matrix_stride;
  u64 out_row_stride;
  u64 out_matrix_stride;
};
