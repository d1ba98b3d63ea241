// The time step of a flow, and the units that follow from it.
#pragma once

#include "solver/flow/setup.hpp"

namespace pumice {

inline constexpr double kMaxDensityVariation = 0.03;

// What 1 in the lattice is in SI.
struct LatticeUnits {
  double length_m;
  double time_s;
  double density_kg_m3;

  [[nodiscard]] double speed() const { return length_m / time_s; }
  [[nodiscard]] double volume() const { return length_m * length_m * length_m; }
  [[nodiscard]] double flow() const { return volume() / time_s; }
  [[nodiscard]] double stress() const { return density_kg_m3 * speed() * speed(); }
  [[nodiscard]] double force() const { return stress() * length_m * length_m; }
  [[nodiscard]] double viscosity() const { return stress() * time_s; }
};

// What can be told of a flow before it is solved.
struct FlowScales {
  // Throws InputError for conditions that contradict each other or the region.
  FlowScales(const FlowRegion& region, const FlowSetup& setup);

  int edge_cells;  // the longest edge of the box, which sound must cross
  double volume_m3;
  double depth_m;  // the volume over the area of the walls
  std::optional<double> period_s;
  double peak_speed_m_s = 0;
  double viscosity_pa_s = 0;  // at the walls, at that speed
  double time_step_s = 0;
  double settling_time_s = 0;  // a flow that takes longer than this is not going to be steady
};

// See kernels/records.h. Empty if the viscosity is constant.
std::vector<float> rate_curve(const FlowSetup& setup, const LatticeUnits& units);

}  // namespace pumice
