// From a vessel's imperfect surface to a closed one, with its openings.
#pragma once

#include <span>
#include <string>

#include "geometry/opening.hpp"
#include "geometry/surfaces/mesh.hpp"

namespace pumice {

// Each triangle's normal points out of the fluid.
struct Lumen {
  Mesh wall;                       // the user's own triangles without the caps, and what was needed to mend them
  std::vector<Opening> openings;   // the largest first
  std::vector<std::string> notes;  // whole sentences on what was mended
};

// Mends small holes and flipped faces, and finds the openings, whether they are open or capped. Throws InputError.
Lumen find_lumen(const Mesh& surface);

// A surface with no gaps.
struct ClosedSurface {
  Mesh mesh;
  std::vector<int> opening;  // for each triangle, the opening whose cap it lies in, or -1 for a wall
};

// Caps each opening at the end of a straight extension of the given length, which may be 0. An opening whose length
// is negative is capped with wall.
ClosedSurface closed_surface(const Lumen& lumen, std::span<const double> extensions_m);

}  // namespace pumice
