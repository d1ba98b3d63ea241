// Spheres and cylinders, each as one query: which part of a line lies inside it.
#pragma once

#include <algorithm>
#include <limits>

#include "geometry/space.hpp"

namespace pumice {

// The points origin + t * direction with t from `enter` to `leave`. There are none if it leaves first.
struct Chord {
  static constexpr double kFar = std::numeric_limits<double>::infinity();
  double enter = -kFar;
  double leave = kFar;

  static constexpr Chord none() { return {kFar, -kFar}; }
};

// In voxels. A mask takes solids as this much larger, so that a voxel on a wall is solid whatever the rounding, and
// links take them as larger again, so that the link to such a voxel is sure to meet the wall.
inline constexpr double kSkin = 1e-9;

struct RoundSolid {
  Vector3 centre;
  double radius;
  Vector3 axis{};  // a unit vector for an endless cylinder, and zero for a sphere

  [[nodiscard]] Chord chord(const Vector3& origin, const Vector3& direction, double swelling) const {
    const auto across = [&](const Vector3& v) { return v - dot(v, axis) * axis; };
    const Vector3 start = across(origin - centre);
    const Vector3 step = across(direction);
    const double speed2 = dot(step, step);
    const bool is_parallel = speed2 < 1e-28;
    const double nearest = is_parallel ? 0 : -dot(start, step) / speed2;
    const Vector3 miss = start + nearest * step;
    const double depth2 = (radius + swelling) * (radius + swelling) - dot(miss, miss);
    if (depth2 < 0) return Chord::none();
    if (is_parallel) return {};
    const double half = std::sqrt(depth2 / speed2);
    return {nearest - half, nearest + half};
  }
};

// Where start + t * step lies between low and high.
inline Chord chord_between(double low, double high, double start, double step) {
  if (step == 0) return start >= low && start <= high ? Chord{} : Chord::none();
  const auto [enter, leave] = std::minmax({(low - start) / step, (high - start) / step});
  return {enter, leave};
}

}  // namespace pumice
