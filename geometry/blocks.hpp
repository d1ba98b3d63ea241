// Cubes cut from a sample: where they lie, and their voxels.
#pragma once

#include <vector>

#include "geometry/mask.hpp"

namespace pumice {

struct Blocks {
  int edge;
  std::vector<Int3> corners;  // the lowest voxel of each, in the order of z, y and x
  bool overlap;
};

// Up to `count` of the cubes that tile the box from its origin, spread evenly over it. Where only one would fit, they
// lie in the box's corners and overlap. The edge is at most the box's shortest.
Blocks spread_blocks(const Int3& box, int edge, std::size_t count);

// The cube must lie inside the mask.
Mask cut_block(const Mask& mask, const Int3& corner, int edge);

}  // namespace pumice
