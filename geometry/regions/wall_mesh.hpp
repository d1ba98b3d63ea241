// Building the meshes on which wall quantities are shown.
#pragma once

#include <algorithm>

#include "geometry/surfaces/points.hpp"

namespace pumice {

// Two triangles, split along the shorter diagonal.
inline void add_quad(Mesh& mesh, std::array<std::uint32_t, 4> corners) {
  const auto diagonal = [&](int i) { return length(mesh.points[corners[i]] - mesh.points[corners[i + 2]]); };
  if (diagonal(1) < diagonal(0)) std::ranges::rotate(corners, corners.begin() + 1);
  mesh.triangles.push_back({corners[0], corners[1], corners[2]});
  mesh.triangles.push_back({corners[0], corners[2], corners[3]});
}

// Those quads (i, j) of a grid that keep(i, j) accepts, between points point(i, j). Normals point along di x dj.
template <class Point, class Keep>
void add_grid(Mesh& mesh, int columns, int rows, const Point& point, const Keep& keep) {
  std::vector<std::uint32_t> indices(static_cast<std::size_t>(columns + 1) * (rows + 1), kNoIndex);
  const auto corner = [&](int i, int j) {
    std::uint32_t& index = indices[static_cast<std::size_t>(j) * (columns + 1) + i];
    if (index == kNoIndex) {
      index = static_cast<std::uint32_t>(mesh.points.size());
      mesh.points.push_back(point(i, j));
    }
    return index;
  };
  for (int j = 0; j < rows; ++j) {
    for (int i = 0; i < columns; ++i) {
      if (keep(i, j)) add_quad(mesh, {corner(i, j), corner(i + 1, j), corner(i + 1, j + 1), corner(i, j + 1)});
    }
  }
}

// The triangles whose index keep() accepts, and their points, both in their order.
template <class Keep>
Mesh part_of(const Mesh& mesh, const Keep& keep) {
  Mesh part{mesh.points, {}};
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    if (keep(t)) part.triangles.push_back(mesh.triangles[t]);
  }
  drop_unused_points(part);
  return part;
}

// How many edges of at most two cells make up a length, and no fewer than `least`.
inline int wall_edge_count(double length_m, double spacing_m, int least = 1) {
  return std::max(least, static_cast<int>(std::ceil(length_m / (2 * spacing_m))));
}

}  // namespace pumice
