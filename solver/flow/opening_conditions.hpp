// What the conditions of a flow's openings amount to, taken together.
#pragma once

#include "solver/flow/setup.hpp"

namespace pumice {

// Throws InputError if they contradict each other or the region.
void check_openings(const FlowRegion& region, const FlowSetup& setup);

// What share of the inflow each opening is expected to let out.
std::vector<double> expected_shares(const FlowRegion& region, const FlowSetup& setup);

// Of the openings that hold a pressure, the one with the highest mean.
std::optional<Waveform> highest_pressure(const FlowSetup& setup);

// The sum of the Inflow openings' flows.
double inflow_m3_s(const FlowSetup& setup, double time_s);

}  // namespace pumice
