// The shear stress on the wall, and the indices made from it.
#pragma once

#include "solver/output/flow/record.hpp"

namespace pumice {

// Of TAWSS if the record reports means. Absent if there is no wall.
std::optional<ShearStress> shear_stress_of(const Mesh& surface, const FlowRecord& run);

// With means, it has TAWSS, OSI and RRT too. Throws ResourceError.
void write_wall(const std::filesystem::path& file, const Mesh& surface, const HostArray<WallFlow>& wall,
                const std::optional<FlowMeans>& means = {});

}  // namespace pumice
