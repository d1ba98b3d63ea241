// result.json: a permeability run's numbers, for scripts.
#pragma once

#include <string>

#include "solver/output/permeability/record.hpp"

namespace pumice {

// Numbers are SI unless the key names a unit. What is not known is absent.
std::string result_json(const PermeabilityRecord& run);

}  // namespace pumice
