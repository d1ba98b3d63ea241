// The pressure that holds the fluid still in pores that only much tighter voxels connect.
#pragma once

#include <optional>

#include "geometry/pore_space.hpp"

namespace pumice {

// From a uniform pressure, the force would stir such pores far more than the steady flow does, and that would take
// thousands of steps to die down. Loose grey voxels count as pores here.
class StillPores {
 public:
  StillPores(const PoreSpace& pores, Axis axis);

  [[nodiscard]] bool empty() const { return !levels_; }

  // How far a voxel lies along the axis from its pore's level: an end face if the pore reaches one, and otherwise its
  // middle. Under a force F, still fluid has 3 F times that as its density. It is 0 outside such pores.
  [[nodiscard]] double height(const Int3& voxel) const {
    return levels_ && cells_ && cells_->contains(voxel) ? voxel[axis_] + 0.5 - (*levels_)[cells_->piece_at(voxel)] : 0;
  }

 private:
  Axis axis_;
  std::optional<Cells> cells_;
  std::optional<std::vector<double>> levels_;  // by piece
};

}  // namespace pumice
