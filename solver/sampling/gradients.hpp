// Vorticity and the Q criterion, from the velocity of each cell.
#pragma once

#include "geometry/regions/flow_region.hpp"

namespace pumice {

struct CellRotation {
  float vorticity_per_s[3];
  float q_per_s2;  // (|rotation rate|^2 - |strain rate|^2) / 2
};

// The velocity of cell i starts at velocity_m_s[i * stride]. Differences are central, or one-sided at a wall or an
// opening, and exact for a quadratic field wherever three cells are linked in a row.
HostArray<CellRotation> cell_rotations(const FlowRegion& region, const float* velocity_m_s, std::size_t stride);

}  // namespace pumice
