// A flow's cut links as the array kernels see them, and the correction of its walls.
#pragma once

#include "kernels/flow/arrays.hpp"
#include "solver/flow/flow_boundary.hpp"

namespace pumice {

struct Walls {
  Walls(Backend& backend, const FlowRegion& region, const FlowBoundary& boundary);

  // Moves the lattice's corrections by this share towards what the states ask for. See kernels/flow/walls.h.
  void correct(Backend& backend, const Buffer<CellState>& states, const Dynamics& dynamics, double share,
               Lattice& lattice) const;

  Buffer<kernels::WallLink> links;  // in the lattice's order
  Buffer<kernels::LinkWeights> by_direction;
  std::vector<Vector3> areas_m2;  // for each wall, the force of a pressure of 1 Pa
};

}  // namespace pumice
