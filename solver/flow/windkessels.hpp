// Brings Windkessels to their periodic state sooner than their own time constants would.
#pragma once

#include "solver/flow/measures.hpp"
#include "solver/flow/setup.hpp"

namespace pumice {

// The capacitor's pressure at the start of a cycle, if the outlet always took this share of the inflow, or else
// if the vessel were at the pressure that other openings hold.
double first_capacitor_pa(const Windkessel& windkessel, const FlowSetup& setup, double share,
                          std::optional<double> period_s);

struct WindkesselJump {
  std::vector<double> pressures_pa;  // to add to each opening's capacitor
  double largest_flow_m3_s;          // that the jump moves through a distal resistance or between outlets
};

// From the means over a cycle, and what each opening's capacitor gained in it.
WindkesselJump jump_to_periodic(const FlowSetup& setup, const FlowSample& mean, std::span<const double> gains_pa,
                                double period_s, double peak_flow_m3_s);

}  // namespace pumice
