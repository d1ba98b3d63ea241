// Triangle meshes for tests, and STL files of them.
#pragma once

#include <fstream>
#include <numbers>

#include "geometry/surfaces/mesh.hpp"

namespace pumice::test {

using Outline = std::vector<std::array<double, 2>>;  // anticlockwise

// Its corners lie on the circle.
inline Outline regular_polygon(double radius, int sides) {
  Outline outline;
  for (int i = 0; i < sides; ++i) {
    const double angle = 2 * std::numbers::pi * i / sides;
    outline.push_back({radius * std::cos(angle), radius * std::sin(angle)});
  }
  return outline;
}

// A straight tube with outward normals. Its points go ring by ring, and its caps are fans about the axis.
inline Mesh prism_mesh(const Vector3& from, const Vector3& to, const Outline& outline, bool capped, int segments = 1) {
  const auto [u, v] = tangents(normalised(to - from));
  const auto sides = static_cast<std::uint32_t>(outline.size());
  const std::uint32_t last_ring = segments * sides;
  Mesh mesh;
  for (int ring = 0; ring <= segments; ++ring) {
    for (const auto& [x, y] : outline)
      mesh.points.push_back(from + 1.0 * ring / segments * (to - from) + x * u + y * v);
  }
  for (std::uint32_t a = 0; a < last_ring; ++a) {
    const std::uint32_t b = a - a % sides + (a + 1) % sides;
    mesh.triangles.insert(mesh.triangles.end(), {{a, b, b + sides}, {a, b + sides, a + sides}});
  }
  if (!capped) return mesh;
  mesh.points.insert(mesh.points.end(), {from, to});
  for (std::uint32_t a = 0; a < sides; ++a) {
    const std::uint32_t b = (a + 1) % sides;
    mesh.triangles.push_back({last_ring + sides, b, a});
    mesh.triangles.push_back({last_ring + sides + 1, last_ring + a, last_ring + b});
  }
  return mesh;
}

inline Mesh tube_mesh(const Vector3& from, const Vector3& to, double radius, bool capped, int sides = 128,
                      int segments = 1) {
  return prism_mesh(from, to, regular_polygon(radius, sides), capped, segments);
}

// With outward normals, and twice as many meridians as bands.
inline Mesh sphere_mesh(const Vector3& centre, double radius, int bands = 16) {
  const Vector3 pole{{0, 0, radius}};
  Mesh mesh = tube_mesh(centre - pole, centre + pole, radius, true, 2 * bands, bands - 2);
  for (int i = 0; i < 2 * bands * (bands - 1); ++i) {
    const int ring = i / (2 * bands);
    const double angle = std::numbers::pi * (ring + 1) / bands;
    const Vector3 offset = mesh.points[i] - centre;
    mesh.points[i] = centre + std::sin(angle) * Vector3{{offset[0], offset[1], 0}} - std::cos(angle) * pole;
  }
  return mesh;
}

// Both surfaces in one mesh.
inline Mesh joined(Mesh mesh, const Mesh& other) {
  const auto first = static_cast<std::uint32_t>(mesh.points.size());
  mesh.points.insert(mesh.points.end(), other.points.begin(), other.points.end());
  for (const Triangle& t : other.triangles) mesh.triangles.push_back({first + t[0], first + t[1], first + t[2]});
  return mesh;
}

// Of a closed mesh.
inline double enclosed_volume(const Mesh& mesh) {
  double volume = 0;
  for (const Triangle& t : mesh.triangles) volume += dot(mesh.area_vector(t), mesh.points[t[0]] - mesh.points[0]) / 3;
  return volume;
}

// Binary, with lengths in units of `unit_m`.
inline void write_stl(const std::filesystem::path& file, const Mesh& mesh, double unit_m = 1) {
  std::ofstream out(file, std::ios::binary);
  const auto put = [&](const auto& value) { out.write(reinterpret_cast<const char*>(&value), sizeof value); };
  put(std::array<char, 80>{});
  put(static_cast<std::uint32_t>(mesh.triangles.size()));
  for (const Triangle& triangle : mesh.triangles) {
    put(std::array<float, 3>{});
    for (const std::uint32_t corner : triangle) {
      for (const double x : mesh.points[corner]) put(static_cast<float>(x / unit_m));
    }
    put(std::uint16_t{});
  }
}

}  // namespace pumice::test
