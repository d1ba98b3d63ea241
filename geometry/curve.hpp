// Space-filling curves.
#pragma once

#include <cstdint>

#include "geometry/box.hpp"

namespace pumice {

// A point's place along the curve through a cube of edge 2^bits, for 1 to 21 bits.
std::uint64_t curve_key(const Int3& point, int bits, Ordering ordering);

}  // namespace pumice
