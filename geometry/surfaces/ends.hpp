// Tells the ends of tubes, open or capped, from holes and from flat parts of the wall.
#pragma once

#include "geometry/surfaces/shells.hpp"

namespace pumice {

// The triangles that cover each end: lids, or the user's caps.
std::vector<std::vector<std::uint32_t>> find_ends(const Shells& shells);

}  // namespace pumice
