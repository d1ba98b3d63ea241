// The sheet that a person reads after a permeability run.
#pragma once

#include <string>

#include "solver/output/permeability/record.hpp"
#include "solver/output/sheet.hpp"

namespace pumice {

std::string summary(const PermeabilityRecord& run);

// The parts of it that the report shows too.
Sheet sample_lines(const PermeabilityRecord& run);
Sheet result_tables(const PermeabilityRecord& run);
Sheet resolution_table(const PermeabilityRecord& run);

// The parts that are known before the solve, for `pumice check`.
Sheet sample_lines(const SampleFacts& sample);
Sheet connectivity_table(const SampleFacts& sample);

}  // namespace pumice
