// Voxels whose pores the image does not resolve.
#pragma once

#include "geometry/mask.hpp"

namespace pumice {

inline constexpr std::size_t kMaxGreyPhases = 64;

// The permeabilities that a phase may have, in voxels squared.
inline constexpr double kLeastGreyPermeability = 1e-10;
inline constexpr double kMostGreyPermeability = 1e6;

struct GreyPhase {
  Mask voxels;  // none of them open, or in another phase
  double porosity;
  double permeability_voxel2;
};

}  // namespace pumice
