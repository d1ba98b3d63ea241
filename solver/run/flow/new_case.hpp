// A commented flow case that names the openings of a surface.
#pragma once

#include "solver/run/run.hpp"

namespace pumice {

std::string new_flow_case(const NewCaseOptions& options);

// By the ending of its name.
bool is_surface(const std::filesystem::path& file);

// The one that makes a diameter a millimetre or more, and less than a decimetre.
std::string likely_unit(double diameter);

// Of the --unit option. Throws InputError.
double metres_in(const std::string& unit);

}  // namespace pumice
