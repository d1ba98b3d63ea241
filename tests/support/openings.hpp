// Openings of known shapes, in a plane that is tilted against the axes.
#pragma once

#include <vector>

#include "geometry/opening.hpp"

namespace pumice::test {

struct Plane {
  Vector3 centre{{0.3, -0.2, 0.1}};
  Vector3 normal = normalised({{1, 2, 3}});

  [[nodiscard]] Vector3 at(double x, double y, double height = 0) const {
    const auto [first, second] = tangents(normal);
    return centre + x * first + y * second + height * normal;
  }
};

using Corners = std::vector<std::array<double, 2>>;

// With the area of the circle.
inline Corners circle(double radius, double centre_x = 0, int sides = 360) {
  const double angle = 2 * std::numbers::pi / sides;
  const double reach = radius * std::sqrt(angle / std::sin(angle));
  Corners corners(sides);
  for (int i = 0; i < sides; ++i) corners[i] = {centre_x + reach * std::cos(i * angle), reach * std::sin(i * angle)};
  return corners;
}

// Its edges run along x, y, x and y.
inline Corners rectangle(double width, double height) {
  return {{-width / 2, -height / 2}, {width / 2, -height / 2}, {width / 2, height / 2}, {-width / 2, height / 2}};
}

inline Opening opening_of(const Plane& plane, const std::vector<Corners>& loops, double area) {
  Opening opening{plane.centre, plane.normal, area, {}};
  for (const Corners& loop : loops) {
    for (std::size_t i = 0; i < loop.size(); ++i) {
      const auto& next = loop[(i + 1) % loop.size()];
      opening.outline.push_back({plane.at(loop[i][0], loop[i][1]), plane.at(next[0], next[1]), true});
    }
  }
  return opening;
}

}  // namespace pumice::test
