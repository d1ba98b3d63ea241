// What the tests of surfaces ask of a mesh.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <map>

#include "geometry/surfaces/lumen.hpp"
#include "tests/support/meshes.hpp"

namespace pumice::test {

inline doctest::Approx near(double value, double tolerance = 1e-9) {
  return doctest::Approx(value).epsilon(tolerance).scale(0);
}

inline double area_of(const Mesh& mesh) {
  double area = 0;
  for (const Triangle& t : mesh.triangles) area += length(mesh.area_vector(t));
  return area;
}

// Whether each edge is run along as often one way as the other.
inline bool is_watertight(const Mesh& mesh) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, int> net;
  for (const Triangle& t : mesh.triangles) {
    for (int k = 0; k < 3; ++k) net[std::minmax(t[k], t[(k + 1) % 3])] += t[k] < t[(k + 1) % 3] ? 1 : -1;
  }
  return std::ranges::all_of(net, [](const auto& edge) { return edge.second == 0; });
}

// Checks on the way that the closed surface is watertight, and that each cap covers its opening once.
inline double closed_volume(const Lumen& lumen, double extension = 0) {
  const ClosedSurface closed = closed_surface(lumen, std::vector(lumen.openings.size(), extension));
  CHECK(is_watertight(closed.mesh));
  std::vector<double> areas(lumen.openings.size());
  for (std::size_t t = 0; t < closed.opening.size(); ++t) {
    if (closed.opening[t] >= 0) areas[closed.opening[t]] += length(closed.mesh.area_vector(closed.mesh.triangles[t]));
  }
  for (std::size_t i = 0; i < areas.size(); ++i) CHECK(areas[i] == near(lumen.openings[i].area_m2, 1e-3));
  return enclosed_volume(closed.mesh);
}

}  // namespace pumice::test
