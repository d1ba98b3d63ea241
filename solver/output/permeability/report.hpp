// The report of a permeability run.
#pragma once

#include "solver/output/permeability/record.hpp"
#include "solver/output/report/report.hpp"

namespace pumice {

// Of the sample, and of its flow along an axis.
void add_pictures(PermeabilityRecord& run, const PoreSpace& pores);
void add_pictures(PermeabilityRecord& run, const PoreSpace& pores, Axis axis, const Cells& cells,
                  const FlowField& flow);

Report report_of(const PermeabilityRecord& run);

}  // namespace pumice
