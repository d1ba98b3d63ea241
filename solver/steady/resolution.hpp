// How well an image resolves a flow.
#pragma once

#include <array>

#include "geometry/mask.hpp"

namespace pumice {

class StokesFlow;

// This error is apart from the iteration error, and no tolerance reduces it.
struct Resolution {
  // Widths of the pores in voxels, weighted by where the flow loses its pressure: the 10th, 50th and 90th percentiles.
  std::array<double, 3> throat_width;
  // The relative change of the permeability if every wall moved by a quarter of a voxel.
  double wall_sensitivity;
};

// `permeability_voxel2` need only be roughly right.
Resolution measure_resolution(const StokesFlow& flow, const Mask& mask, double permeability_voxel2);

}  // namespace pumice
