// The fluid voxels as an unstructured mesh whose cubes share their corners.
#pragma once

#include "solver/output/vtk/fields.hpp"
#include "solver/output/vtk/voxel_lists.hpp"
#include "solver/output/vtk/xml_file.hpp"

namespace pumice::vtk {

// `cell_data` numbers its tuples as `voxels` does.
void write_voxel_mesh(const std::filesystem::path& path, const Mask& mask, const FluidVoxels& voxels,
                      const Placement& placement, const Document& cell_data);

}  // namespace pumice::vtk
