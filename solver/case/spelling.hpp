// Finds the keys that no declaration knows, and what was meant.
#pragma once

#include <span>

#include "solver/case/keys.hpp"

namespace pumice {

// Throws InputError, with the nearest valid key, for an unknown key, and for a section that holds a plain value.
void check_spelling(const Node& root, std::span<const Key> keys);

}  // namespace pumice
