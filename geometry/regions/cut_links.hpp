// The links that reach no other cell, and where they end.
#pragma once

#include "geometry/regions/voxelised.hpp"

namespace pumice {

// Sorted by cell and direction. A link that meets no boundary, though it is not linked, ends half-way at a wall.
HostArray<CutLink> cut_links(const Cells& cells, const Periodic& periodic, const BoundaryQuery& first_hit);

}  // namespace pumice
