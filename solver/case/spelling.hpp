// Finds the keys that no declaration knows, and what was meant.
#pragma once

#include "solver/case/keys.hpp"

namespace pumice {

// Throws InputError, with the nearest valid key, for a key that the study does not know. Also for a section that holds
// a plain value, and for an entry whose name cannot be used.
void check_spelling(const Node& root, Study study);

}  // namespace pumice
