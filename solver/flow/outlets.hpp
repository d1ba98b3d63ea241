// The outlets of a flow. The device serves them each pair of steps, and the host looks in at each sample.
#pragma once

#include "solver/flow/inlets.hpp"
#include "solver/flow/measures.hpp"
#include "solver/flow/walls.hpp"

namespace pumice {

// Its arguments must outlive it.
class Outlets {
 public:
  Outlets(Backend& backend, const FlowRegion& region, const FlowSetup& setup, const FlowBoundary& boundary,
          std::optional<double> period_s);

  // Sets the laws for the time from one moment to the next.
  void drive(const Moment& from, const Moment& to, int steps, const LatticeUnits& units);

  // After each pair. The clock and the inflow are those in its middle.
  void serve(BoundaryBuffers& lattice, const Walls& walls, double clock, double inflow);

  // Fetches the state from the device. `openings` has each opening's pressure as the lattice has it, and gets the
  // outlets' flows. Returns what turns the lattice's pressures into the true ones.
  double look_in(std::span<FlowSample::AtOpening> openings, const LatticeUnits& units);

  // Moves the drops along the extensions by this share towards those last seen.
  void follow_drops(double share);

  // What has left through all outlets, in cells.
  [[nodiscard]] double volume() const;

  // For a time step that is `ratio` times as long.
  void rescale(double ratio, Buffer<LinkSource>& sources);

  // At the end of a cycle, with its means: moves the Windkessels to where they would end up after many more. Returns
  // the largest change of flow that this asks for, as a share of the peak flow through an outlet.
  double hasten_windkessels(const FlowSample& mean, double period_s);

  void keep(auto& archive) { archive(has_started_, peak_flow_m3_s_, states_, outlets_, on_device_, flows_); }

 private:
  // In SI, since it outlasts a time step.
  struct HostState {
    std::size_t opening;
    double capacitor_pa = 0;
    double cycle_start_pa = 0;
    double drop_pa = 0;
    double seen_drop_pa = 0;
  };

  Backend& backend_;
  const FlowSetup& setup_;
  bool has_started_ = false;
  double peak_flow_m3_s_ = 0;
  std::vector<HostState> states_;
  std::vector<kernels::Outlet> outlets_;
  Buffer<kernels::Outlet> on_device_;
  Buffer<kernels::OutletLink> links_;
  Buffer<i64> flows_;
};

}  // namespace pumice
