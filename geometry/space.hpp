// Points and vectors in space, and where the voxels lie in it.
#pragma once

#include <array>
#include <cmath>

#include "geometry/box.hpp"

namespace pumice {

struct Vector3 : std::array<double, 3> {};

constexpr Vector3 operator+(const Vector3& a, const Vector3& b) { return {{a[0] + b[0], a[1] + b[1], a[2] + b[2]}}; }
constexpr Vector3 operator-(const Vector3& a, const Vector3& b) { return {{a[0] - b[0], a[1] - b[1], a[2] - b[2]}}; }
constexpr Vector3 operator*(double s, const Vector3& a) { return {{s * a[0], s * a[1], s * a[2]}}; }
constexpr Vector3& operator+=(Vector3& a, const Vector3& b) { return a = a + b; }
constexpr double dot(const Vector3& a, const Vector3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
constexpr Vector3 cross(const Vector3& a, const Vector3& b) {
  return {{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]}};
}
inline double length(const Vector3& a) { return std::sqrt(dot(a, a)); }
inline Vector3 normalised(const Vector3& a) { return 1 / length(a) * a; }

constexpr Vector3 to_vector(const Int3& v) {
  return {{static_cast<double>(v[kX]), static_cast<double>(v[kY]), static_cast<double>(v[kZ])}};
}

// Two unit vectors at right angles to each other and to a unit vector. Their cross product is that vector.
inline std::array<Vector3, 2> tangents(const Vector3& normal) {
  const Vector3 first = normalised(cross(normal, std::abs(normal[kX]) < 0.7 ? Vector3{{1, 0, 0}} : Vector3{{0, 1, 0}}));
  return {first, cross(normal, first)};
}

// Voxel (i, j, k) of a mask is a cube centred on origin_m + (i, j, k) * voxel_size_m, which is where ParaView puts
// that sample of an image.
struct Placement {
  double voxel_size_m = 1;
  Vector3 origin_m{};

  [[nodiscard]] Vector3 position_m(const Vector3& in_voxels) const { return origin_m + voxel_size_m * in_voxels; }
  [[nodiscard]] Vector3 in_voxels(const Vector3& position_m) const {
    return 1 / voxel_size_m * (position_m - origin_m);
  }
};

}  // namespace pumice
