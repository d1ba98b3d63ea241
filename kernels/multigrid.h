// The steps of a multigrid cycle on a graph Laplacian, (L x)[a] = anchor[a] x[a] + sum of w[a][b] (x[a] - x[b]).
// A node's anchor is the weight of its links to where the value is held at 0.

#define NO_PARENT 0xffffffffU

enum { kDenseSlice = 32 };  // the columns of a dense matrix that one item takes

struct __attribute__((aligned(8))) WeightedEdge {
  u32 to;
  float weight;
};

#define LAPLACIAN GLOBAL const u32 *first_edge, GLOBAL const struct WeightedEdge *edges, GLOBAL const float *anchor

FUNCTION float laplacian_at(u64 node, LAPLACIAN, GLOBAL const float* x) {
  const float own = x[node];
  float sum = anchor[node] * own;
  for (u32 e = first_edge[node]; e < first_edge[node + 1]; ++e) sum += edges[e].weight * (own - x[edges[e].to]);
  return sum;
}

// The step of damped Jacobi: 0.8 / the diagonal.
ARRAY_KERNEL(jacobi_steps, LAPLACIAN, GLOBAL float* step) {
  FOR_EACH (node) {
    float diagonal = anchor[node];
    for (u32 e = first_edge[node]; e < first_edge[node + 1]; ++e) diagonal += edges[e].weight;
    step[node] = diagonal > 0 ? 0.8F / diagonal : 0;
  }
}

ARRAY_KERNEL(smooth_from_zero, GLOBAL const float* step, GLOBAL const float* source, GLOBAL float* x) {
  FOR_EACH (node) x[node] = step[node] * source[node];
}

ARRAY_KERNEL(smooth, LAPLACIAN, GLOBAL const float* step, GLOBAL const float* source, GLOBAL const float* x,
             GLOBAL float* smoothed) {
  FOR_EACH (node)
    smoothed[node] = x[node] + step[node] * (source[node] - laplacian_at(node, first_edge, edges, anchor, x));
}

ARRAY_KERNEL(find_residual, LAPLACIAN, GLOBAL const float* source, GLOBAL const float* x, GLOBAL float* residual) {
  FOR_EACH (node) residual[node] = source[node] - laplacian_at(node, first_edge, edges, anchor, x);
}

// Sums each coarse node's children, and takes the first smoothing step with that sum as its source.
ARRAY_KERNEL(restrict_and_smooth, GLOBAL const u32* first_child, GLOBAL const u32* children, GLOBAL const float* fine,
             GLOBAL float* sums, GLOBAL const float* step, GLOBAL float* x) {
  FOR_EACH (node) {
    float sum = 0;
    for (u32 c = first_child[node]; c < first_child[node + 1]; ++c) sum += fine[children[c]];
    sums[node] = sum;
    x[node] = step[node] * sum;
  }
}

// A piecewise constant correction is stiffer than a smooth one, and so comes out too small without a `factor`.
ARRAY_KERNEL(prolong, GLOBAL const u32* parent, GLOBAL const float* coarse, float factor, GLOBAL const float* x,
             GLOBAL float* corrected) {
  FOR_EACH (node) corrected[node] = x[node] + (parent[node] == NO_PARENT ? 0 : factor * coarse[parent[node]]);
}

// Four floats that are read, and on a CPU computed, as one.
#if defined(__OPENCL_VERSION__) || defined(__CUDACC__)
typedef float4 FourFloats;
FUNCTION FourFloats multiply_add(FourFloats a, FourFloats b, FourFloats c) {
  const FourFloats result = {a.x * b.x + c.x, a.y * b.y + c.y, a.z * b.z + c.z, a.w * b.w + c.w};
  return result;
}
FUNCTION float add_lanes(FourFloats a) { return (a.x + a.y) + (a.z + a.w); }
#else
using FourFloats [[gnu::vector_size(16), gnu::may_alias]] = float;
FUNCTION FourFloats multiply_add(FourFloats a, FourFloats b, FourFloats c) { return a * b + c; }
FUNCTION float add_lanes(FourFloats a) { return (a[0] + a[1]) + (a[2] + a[3]); }
#endif

// A dense matrix times a vector, in two steps so that a GPU has enough to do. Each row is dealt out to `slices` items,
// four columns at a time, so that neighbouring items read neighbouring memory.
ARRAY_KERNEL(multiply_slices, GLOBAL const float* matrix, u32 slices, GLOBAL const float* vector, GLOBAL float* parts) {
  FOR_EACH (item) {
    const u32 slice = (u32)item % slices;
    GLOBAL const FourFloats* const row = (GLOBAL const FourFloats*)(matrix + (item - slice) * kDenseSlice) + slice;
    GLOBAL const FourFloats* const column = (GLOBAL const FourFloats*)vector + slice;
    FourFloats sums = {0, 0, 0, 0};
    UNROLL
    for (u64 k = 0; k < kDenseSlice / 4; ++k) sums = multiply_add(row[k * slices], column[k * slices], sums);
    parts[item] = add_lanes(sums);
  }
}

ARRAY_KERNEL(add_slices, GLOBAL const float* parts, u32 slices, GLOBAL float* product) {
  FOR_EACH (row) {
    float sum = 0;
    for (u32 s = 0; s < slices; ++s) sum += parts[row * slices + s];
    product[row] = sum;
  }
}

// The same two in double, for a matrix whose entries differ by more than a float resolves.
ARRAY_KERNEL(multiply_precise_slices, GLOBAL const double* matrix, u32 slices, GLOBAL const float* vector,
             GLOBAL double* parts) {
  FOR_EACH (item) {
    const u32 slice = (u32)item % slices;
    GLOBAL const double* const row = matrix + (item - slice) * kDenseSlice + slice;
    double sum = 0;
    UNROLL
    for (u64 k = 0; k < kDenseSlice; ++k) sum += row[k * slices] * vector[k * slices + slice];
    parts[item] = sum;
  }
}

ARRAY_KERNEL(add_precise_slices, GLOBAL const double* parts, u32 slices, GLOBAL float* product) {
  FOR_EACH (row) {
    double sum = 0;
    for (u32 s = 0; s < slices; ++s) sum += parts[row * slices + s];
    product[row] = (float)sum;
  }
}
