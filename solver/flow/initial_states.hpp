// The cells' states for a flow that does not start at rest.
#pragma once

#include "backends/lattice.hpp"
#include "solver/flow/time_step.hpp"

namespace pumice {

// From FlowSetup::initial, with the strain rate by differences. The viscosity is in lattice units.
void write_initial_states(const FlowRegion& region, const FlowSetup& setup, const LatticeUnits& units, double viscosity,
                          Buffer<CellState>& states);

}  // namespace pumice
