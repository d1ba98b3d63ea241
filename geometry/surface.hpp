// The area of the walls.
#pragma once

#include "geometry/mask.hpp"

namespace pumice {

// The area between fluid and solid, in voxel faces, with the staircase smoothed out: counting faces would make a
// sphere half as large again. The faces of a sealed box are not part of the sample, and do not count.
double wall_area(const Mask& mask, Boundaries boundaries);

}  // namespace pumice
