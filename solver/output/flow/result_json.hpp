// result.json: a flow run's numbers, for scripts.
#pragma once

#include "solver/output/flow/record.hpp"

namespace pumice {

// Numbers are SI. What is not known is absent.
std::string result_json(const FlowRecord& run);

}  // namespace pumice
