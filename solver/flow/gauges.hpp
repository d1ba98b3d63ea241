// Measures a flow on its device, from the states of its cells.
#pragma once

#include "backends/device_halo.hpp"
#include "solver/flow/measures.hpp"
#include "solver/flow/time_step.hpp"
#include "solver/flow/walls.hpp"

namespace pumice {

// In lattice units.
struct LatticeHealth {
  double mass = 0;
  double peak_speed = 0;           // not finite if any cell's is not
  std::uint64_t fastest_cell = 0;  // among those of all processes
  double density_variation = 0;
};

// Means over time of the flow in the cells and on the surface. They stay on the device until they are fetched.
struct FrameSums {
  Buffer<float> cells;
  Buffer<float> wall;
  Buffer<float> wall_magnitude;
  std::span<const u8> has_point;  // whether this process measures at each point of the surface

  // Gives every process the values at all points.
  void share_wall();

  void keep(auto& archive) {
    archive.in_parts(cells);
    share_wall();
    archive(wall, wall_magnitude);
  }
};

// Its arguments must outlive it.
class Gauges {
 public:
  Gauges(Backend& backend, const FlowRegion& region, const FlowSetup& setup, const Walls& walls);

  // Those of the ghosts follow, as of the last measurement.
  [[nodiscard]] Buffer<CellState>& states() { return states_; }

  // Fills in all of the sample but its time and flows, with pressures as the lattice has them.
  LatticeHealth measure(const Buffer<float>& exchanged, const LatticeUnits& units, FlowSample& sample);

  void add_pressure(double offset_pa, FlowSample& sample) const;

  [[nodiscard]] FrameSums make_sums(bool with_cells) const;

  // Moves the means by this share towards the present flow.
  void blend(FrameSums& sums, double share, const LatticeUnits& units, double offset_pa);

  // The root mean square of the velocity's change since the last call, and of the velocity.
  std::array<double, 2> change_m_s(const LatticeUnits& units);

  void keep(auto& archive) { archive.by_cell(kept_velocity_, 3); }

 private:
  Backend& backend_;
  const Cells& cells_;
  DeviceHalo halo_;
  const Walls& walls_;
  std::size_t openings_;
  std::size_t probes_;
  Buffer<CellState> states_;
  Buffer<float> kept_velocity_;
  Buffer<kernels::Extremes> extremes_;
  Buffer<kernels::KeyedTerm> keyed_terms_;  // the walls have the first keys, then the openings and the probes
  Buffer<i64> keyed_sums_;
  Buffer<u32> first_wall_term_;
  Buffer<kernels::WallTerm> wall_terms_;
  Buffer<float> normals_;
  std::vector<u8> has_point_;
};

FlowFrame fetch_frame(FrameSums& sums, double time_s);

}  // namespace pumice
