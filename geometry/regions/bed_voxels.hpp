// A bed on a lattice: its mask, and where its links meet the particles.
#pragma once

#include "geometry/regions/voxelised.hpp"

namespace pumice {

// The query holds for any cells of the mask: give it to cut_links, with the bed's `periodic`. A link through a face of
// the box ends half-way, unless a particle comes first or the face is periodic.
struct BedVoxels {
  Placement placement;
  Mask mask;
  BoundaryQuery first_hit;
};

// It leaves out any tube. Throws InputError, or ResourceError before it takes the memory.
BedVoxels bed_voxels(const BedShape& bed, double spacing_m);

// The same query for the spheres that sphere_array or random_pack drew.
BoundaryQuery pack_query(const std::vector<Sphere>& spheres, const Int3& box, const Periodic& periodic);

}  // namespace pumice
