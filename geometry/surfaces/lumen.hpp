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
  std::vector<Opening> openings;   // the largest first, then by x, y and z; outlines run anticlockwise about the normal
  std::vector<std::string> notes;  // whole sentences on what was mended
};

// Mends small holes and flipped faces, and finds the openings, whether they are open or capped. Throws InputError.
Lumen find_lumen(const Mesh& surface);

// A surface with no gaps: each edge is run along as often one way as the other. The fluid is where it winds positively.
struct ClosedSurface {
  Mesh mesh;
  std::vector<int> opening;  // for each triangle, the opening whose cap it lies in, or -1 for a wall
};

// Caps each opening at the end of a straight extension of the given length, which may be 0. An opening whose length
// is negative is capped with wall. The wall's triangles come first, in their order. Caps are proper triangulations,
// with no overlaps, of outlines that need not be convex and may have holes.
ClosedSurface closed_surface(const Lumen& lumen, std::span<const double> extensions_m);

}  // namespace pumice
