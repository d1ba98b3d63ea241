// A creeping flow, cell by cell.
#pragma once

#include <array>
#include <variant>

#include "platform/host_memory.hpp"

namespace pumice {

// For a viscosity of 1, a mean pressure gradient of -1 along the axis, and voxels of edge 1. With viscosity mu,
// gradient G and voxel size h, the velocity scales by G h^2 / mu and the pressure by G h.
// The mean pressure profile is 0 on the outlet face.
template <class Real>
struct CellFlow {
  std::array<Real, 3> velocity;
  Real pressure;
};

// In the canonical order of the cells; in double only if the solver stored doubles.
using FlowField = std::variant<HostArray<CellFlow<float>>, HostArray<CellFlow<double>>>;

// Relative iteration errors of a field.
struct FieldErrors {
  double velocity;  // root mean square, estimated
  double pressure;  // root mean square, estimated, as a share of the pressure difference across the box
  double flux;      // the largest departure of a cross-section's flux from the mean flux, measured
};

}  // namespace pumice
