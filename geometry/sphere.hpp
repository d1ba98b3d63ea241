// A solid sphere.
#pragma once

#include "geometry/space.hpp"

namespace pumice {

struct Sphere {
  Vector3 centre;
  double radius;
};

}  // namespace pumice
