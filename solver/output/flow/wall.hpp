// The shear stress on the wall, and the indices made from it.
#pragma once

#include "solver/output/flow/record.hpp"
#include "solver/output/vtk/fields.hpp"

namespace pumice {

// At a point of the surface: TAWSS if the record reports means, and else the magnitude at the end.
float reported_stress_pa(const FlowRecord& run, std::size_t point);

// Of that stress. Absent if there is no wall.
std::optional<ShearStress> shear_stress_of(const Mesh& surface, const FlowRecord& run);

// With means, it has TAWSS, OSI and RRT too. Returns the file's path, as write_fields does. Throws ResourceError.
std::filesystem::path write_wall(const std::filesystem::path& stem, const Mesh& surface,
                                 const HostArray<WallFlow>& wall, const std::optional<FlowMeans>& means,
                                 const FieldTarget& target);

}  // namespace pumice
