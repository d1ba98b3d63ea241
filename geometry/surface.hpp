// The area of the walls.
#pragma once

#include "geometry/mask.hpp"

namespace pumice {

// The area of a face depends on the voxels up to this far away.
inline constexpr int kWallAreaReach = 4;

// The area between fluid and solid, in voxel faces, with the staircase smoothed out: counting faces would make a
// sphere half as large again. The faces of a sealed box are not part of the sample, and do not count.
double wall_area(const Mask& mask, Boundaries boundaries);

// The part of that area that the face after `voxel` along `axis` stands for. It is 1 where the mask shows no wall.
double wall_face_area(const Mask& mask, Boundaries boundaries, const Int3& voxel, Axis axis);

}  // namespace pumice
