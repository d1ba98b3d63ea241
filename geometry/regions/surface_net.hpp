// A smooth surface between the fluid and the solid voxels of a mask.
#pragma once

#include "geometry/face_links.hpp"
#include "geometry/surfaces/mesh.hpp"

namespace pumice {

struct SurfaceNet {
  Mesh mesh;                    // in voxels; normals point out of the fluid
  std::vector<bool> is_inside;  // for each triangle, whether it belongs to the box itself
};

// Each voxel's centre stays on its side. The surface goes on for a voxel past periodic faces, and straight out for
// more than `reach` voxels past the others.
SurfaceNet surface_net(const Mask& mask, const Periodic& periodic, double reach);

}  // namespace pumice
