// Generated samples. Lengths are in voxels, and a voxel is what lies at its centre. Bad sizes throw InputError.
#pragma once

#include <cstdint>
#include <vector>

#include "geometry/mask.hpp"
#include "geometry/sphere.hpp"

namespace pumice {

enum class SphereLattice : std::uint8_t { sc, bcc, fcc };

// One periodic, cubic cell with a sphere on each corner. The solid fraction goes up to that of touching spheres.
// It and random_pack add their spheres to any list that is given, with voxel (0, 0, 0) at the origin.
Mask sphere_array(SphereLattice lattice, double solid_fraction, int cell_edge, std::vector<Sphere>* drawn = nullptr);

// Overlapping spheres at random places in a periodic box, added until the porosity has fallen to the target.
// A seed gives the same mask on every platform and thread count.
Mask random_pack(const Int3& size, double radius, double porosity, std::uint64_t seed,
                 std::vector<Sphere>* drawn = nullptr);

// A round pipe along `axis`, through the middle of a solid box.
Mask pipe(const Int3& size, double diameter, Axis axis);

// A gap between two walls that face along `normal`, in the middle of the box. A whole width is met exactly.
Mask slit(const Int3& size, double width, Axis normal);

// Fills a box of any size with the mask and its reflections, so that the pores meet across every joint.
Mask mirrored(const Mask& mask, const Int3& size);

}  // namespace pumice
