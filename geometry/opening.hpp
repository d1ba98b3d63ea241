// A flat part of a region's boundary, through which fluid may pass.
#pragma once

#include <numbers>
#include <vector>

#include "geometry/space.hpp"

namespace pumice {

struct Opening {
  struct Edge {
    Vector3 from;
    Vector3 to;
    bool is_wall;  // or else it lies on a periodic face
  };

  Vector3 centre_m;
  Vector3 normal;  // out of the fluid
  double area_m2;
  std::vector<Edge> outline;  // closed loops in the plane, in any order; a point inside an odd number is in the opening

  // Of the circle with the same area.
  [[nodiscard]] double diameter_m() const { return 2 * std::sqrt(area_m2 / std::numbers::pi); }
};

}  // namespace pumice
