// What a case says of a list of spheres or a surface of bodies, in SI units.
#pragma once

#include <filesystem>
#include <optional>

#include "geometry/readers/sphere_list.hpp"

namespace pumice {

struct ParticleCase {
  SphereFile spheres;  // its unit is the surface's too
  std::filesystem::path surface;
  double spacing_m = 0;
  std::array<std::optional<std::array<double, 2>>, 3> box_m;
  std::optional<std::vector<Axis>> wrap;

  [[nodiscard]] bool is_given() const { return !spheres.path.empty() || !surface.empty(); }
};

}  // namespace pumice
