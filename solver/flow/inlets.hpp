// The sources of the links that impose a velocity: those of inlets and moving walls.
#pragma once

#include "solver/flow/flow_boundary.hpp"
#include "solver/flow/time_step.hpp"

namespace pumice {

// A moment of a run. Before time 0 whatever drives the flow is brought in smoothly, and is `ramp` times its value.
struct Moment {
  double time_s;
  double ramp;
};

// Its arguments must outlive it.
class Inlets {
 public:
  Inlets(const FlowRegion& region, const FlowSetup& setup, const FlowBoundary& boundary,
         double kinematic_viscosity_m2_s);

  // Sets the sources to go from one moment to the next in a straight line, as the lattice's clock goes from 0 to
  // `steps`.
  void drive(const Moment& from, const Moment& to, int steps, const LatticeUnits& units, Buffer<LinkSource>& sources);

  // For a time step that is `ratio` times as long.
  static void rescale(double ratio, BoundaryBuffers& lattice);

 private:
  struct Inlet {
    const Inflow& condition;
    FlowBoundary::Range links;
    InflowProfile profile;
    std::vector<float> balance;  // sources that add up to 1
  };

  void set_speeds(double time_s, std::vector<float>& speeds);

  std::size_t first_link_;
  double cell_area_m2_;
  bool is_constant_ = true;
  std::vector<Inlet> inlets_;
  std::vector<float> per_speed_;  // the source of each link of an inlet, for a speed of 1
  // The sources in m/s at the two moments.
  std::vector<float> from_;
  std::vector<float> to_;
  std::optional<double> to_time_s_;
  std::optional<double> constant_scale_;  // what the lattice has, if it does not change
};

}  // namespace pumice
