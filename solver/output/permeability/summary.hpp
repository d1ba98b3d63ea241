// The sheet that a person reads after a permeability run.
#pragma once

#include <string>

#include "solver/output/permeability/record.hpp"

namespace pumice {

std::string summary(const PermeabilityRecord& run);

// The parts of it that are known before the solve, for `pumice check`.
std::string sample_lines(const SampleFacts& sample);
std::string connectivity_table(const SampleFacts& sample);

}  // namespace pumice
