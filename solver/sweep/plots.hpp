// A sweep's main results against what was varied.
#pragma once

#include "solver/output/plot.hpp"
#include "solver/sweep/table.hpp"

namespace pumice {

// One for each headline, of the runs that converged or finished. There is always at least one.
std::vector<Plot> sweep_plots(const SweepTable& table);

}  // namespace pumice
