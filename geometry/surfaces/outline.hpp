// Closed loops of a mesh's points: finding them, measuring them and filling them with triangles.
#pragma once

#include <span>

#include "geometry/surfaces/mesh.hpp"

namespace pumice {

struct Segment {
  std::uint32_t from;
  std::uint32_t to;
};

using Loop = std::vector<std::uint32_t>;

std::vector<Segment> segments_of(std::span<const Loop> loops);

// Joins segments end to end, after cancelling those that run against each other. No loop passes a point twice.
std::vector<Loop> loops_of(std::vector<Segment> segments);

// The loops that bound some triangles, running the way they do.
std::vector<Loop> boundary_of(const Mesh& mesh, std::span<const std::uint32_t> triangles);

// What loops enclose, seen along the direction in which it is largest. A loop that runs backwards is a hole.
struct Section {
  Vector3 centre{};
  Vector3 normal{{0, 0, 1}};  // by the right-hand rule
  double area = 0;
  double perimeter = 0;
  double extent = 0;  // twice the distance from the centre to the farthest point

  [[nodiscard]] double hydraulic_diameter() const { return 4 * area / perimeter; }
};

Section section_of(std::span<const Vector3> points, std::span<const Loop> loops);

// Triangles whose boundary is exactly the loops. They do not overlap unless the loops cross, seen along their normal.
std::vector<Triangle> triangulate(std::span<const Vector3> points, std::span<const Loop> loops);

}  // namespace pumice
