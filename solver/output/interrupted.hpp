// The result.json of a run that has stopped at a checkpoint.
#pragma once

#include <string>

#include "solver/output/run_facts.hpp"

namespace pumice {

std::string interrupted_json(const std::string& study, const RunFacts& run);

}  // namespace pumice
