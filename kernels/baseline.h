// What `pumice bench` holds the product's kernels against.

typedef float real;
typedef float scalar;

#include "kernels/physics.h"

#define NO_NEIGHBOUR 0xffffffffU

// The usual sparse scheme, dst[i] = src[adjacency[i]], with one step for each pass over memory. Arrays are
// [direction][cell], and hold what each cell has sent.
ARRAY_KERNEL(gather_and_collide, GLOBAL const u32* adjacency, u64 stride, struct Relaxation rates,
             GLOBAL const float* source, GLOBAL float* destination) {
  FOR_EACH (cell) {
    float f[kDirections] = {source[cell]};
    UNROLL
    for (int q = 1; q < kDirections; ++q) {
      const u32 neighbour = adjacency[(q - 1) * stride + cell];
      f[opposite(q)] = source[neighbour == NO_NEIGHBOUR ? q * stride + cell : opposite(q) * stride + neighbour];
    }
    collide_stokes_trt(f, rates, plain_medium(NOTHING));
    UNROLL
    for (int q = 0; q < kDirections; ++q) destination[q * stride + cell] = f[q];
  }
}

// The least that a step in place can cost. On a CPU it is quicker than a copy.
ARRAY_KERNEL(update_in_place, GLOBAL float* values) {
  FOR_EACH (i) values[i] += 1;
}
