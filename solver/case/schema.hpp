// The keys of a case as a JSON Schema, with which editors complete and check it.
#pragma once

#include <string>

namespace pumice {

// It knows the keys, the choices and the kinds of value. Units, limits and which keys go together are left to
// read_case.
std::string case_schema();

}  // namespace pumice
