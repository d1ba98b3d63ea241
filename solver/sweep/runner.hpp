// Takes the runs of a sweep through their case, several at a time.
#pragma once

#include "solver/sweep/plan.hpp"

namespace pumice {

// Fills in the sweep's rows as they end. If the observer throws, the runs under way are dropped first.
void run_rows(const SweepPlan& plan, const SweepOptions& options, const PendingBackend& backend,
              const RunObserver& observer, SweepOutcome& sweep);

}  // namespace pumice
