// Triangle meshes, and the files that hold them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "geometry/space.hpp"

namespace pumice {

using Triangle = std::array<std::uint32_t, 3>;

struct Mesh {
  std::vector<Vector3> points;  // in metres
  std::vector<Triangle> triangles;

  // The normal, by the right-hand rule, times the area.
  [[nodiscard]] Vector3 area_vector(const Triangle& t) const {
    return 0.5 * cross(points[t[1]] - points[t[0]], points[t[2]] - points[t[0]]);
  }
};

// STL, VTP or OBJ, as it stands in the file but for equal points, which are merged. Throws InputError.
Mesh read_mesh(const std::filesystem::path& file, double unit_m);

// The same surface with no edge longer than this. The mesh's own points come first, in their order.
Mesh refined(const Mesh& mesh, double max_edge_m);

// For each point, its share of the area times the mean normal there.
std::vector<Vector3> point_area_vectors(const Mesh& mesh);

}  // namespace pumice
