// The box of voxels around a geometry, and whether it fits.
#pragma once

#include <string>
#include <string_view>

#include "geometry/regions/flow_geometry.hpp"

namespace pumice {

// In a unit that suits it, such as "0.25 mm".
std::string format_length(double length_m, int digits = 3);

// Widens a bounding box to hold a point.
void include_point(Vector3& low, Vector3& high, const Vector3& point);

struct LatticeBox {
  Placement placement;
  Int3 size;
};

// The voxels that cover a bounding box, with their faces at whole multiples of the spacing. If a region of this volume
// and wall area would be past the limits it throws InputError, and if only past this machine's memory, ResourceError.
LatticeBox lattice_box(const Vector3& low_m, const Vector3& high_m, double volume_m3, double area_m2,
                       const RegionOptions& options);

// Throws InputError, with a spacing that fits, unless each length is a whole number of cells.
void require_whole_cells(std::string_view what, const std::vector<double>& lengths_m, double spacing_m);

}  // namespace pumice
