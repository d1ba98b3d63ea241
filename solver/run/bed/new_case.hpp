// A commented bed case, filled in from a list of spheres or a surface.
#pragma once

#include "solver/run/run.hpp"

namespace pumice {

std::string new_bed_case(const NewCaseOptions& options);

}  // namespace pumice
