// The connected parts of a surface, and which of them lie within others.
#pragma once

#include <algorithm>

#include "geometry/surfaces/shells.hpp"

namespace pumice {

// A connected part of the surface, whose triangles all run one way.
struct Part {
  std::vector<std::uint32_t> triangles;
  std::vector<Loop> rims;
  std::vector<std::vector<Triangle>> lids;
  Shell shell;            // its volume is negative if the normals point inward
  bool is_scrap = false;  // it encloses nothing

  template <class Body>
  void for_each_triangle(const Mesh& mesh, const Body& body) const {
    for (const std::uint32_t t : triangles) body(mesh.triangles[t]);
    for (const std::vector<Triangle>& lid : lids) std::ranges::for_each(lid, body);
  }
};

// Sorts the parts, the largest first, and marks the bodies. Throws InputError if parts cross, or if a large scrap lies
// within the fluid.
void find_bodies(const Mesh& mesh, std::vector<Part>& parts);

}  // namespace pumice
