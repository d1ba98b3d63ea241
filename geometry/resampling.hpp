// From voxels of three different edges to cubes.
#pragma once

#include "geometry/mask.hpp"

namespace pumice {

// The cubes have the shortest edge and start at the same corner. Each is what lies at its centre. Throws InputError if
// an edge of the box grows past kMaxBoxEdge.
Mask in_cubes(Mask mask, const std::array<double, 3>& edges);

}  // namespace pumice
