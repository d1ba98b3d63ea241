// The result.json of a run that has stopped at a checkpoint.
#pragma once

#include <string>

#include "solver/output/run_facts.hpp"

namespace pumice {

std::string interrupted_json(const std::string& study, const RunFacts& run);

// Whether the folder's result.json is such a one.
bool holds_interruption(const std::filesystem::path& folder);

}  // namespace pumice
