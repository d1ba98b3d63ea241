// result.json: a run's numbers, for scripts.
#pragma once

#include <string>

#include "solver/output/record.hpp"

namespace pumice {

// Numbers are SI unless the key names a unit. What is not known is absent.
std::string result_json(const RunRecord& run);

}  // namespace pumice
