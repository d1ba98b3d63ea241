// A commented flow case that names the openings of a surface.
#pragma once

#include "solver/run/run.hpp"

namespace pumice {

std::string new_flow_case(const NewCaseOptions& options);

}  // namespace pumice
