// The links between two fluid voxels that a surface cuts.
#pragma once

#include "geometry/cells.hpp"
#include "geometry/regions/lattice_lines.hpp"

namespace pumice {

// Null if there are none. The lines hold only the boundary of the fluid. A link that only grazes a convex solid stays
// whole, provided that its ends are also joined by a short path through faces that crosses nothing.
std::shared_ptr<const ThinWalls> find_thin_walls(std::span<const LatticeLines> lines, const Mesh& mesh,
                                                 const Mask& mask);

}  // namespace pumice
