// Where a mesh crosses the straight lines that run through the voxels' centres along the lattice's directions.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "geometry/surfaces/mesh.hpp"
#include "platform/host_memory.hpp"

namespace pumice {

struct LineCrossing {
  double at;  // grows by 1 with each link, and is whole at the voxels
  std::uint32_t triangle;
  bool leaves;  // the line runs with the triangle's normal, out of the fluid
};

// A mesh's points in voxels, in fixed point, so that a line meets exactly one of two triangles that share an edge. They
// are moved by 1e-5 voxels in a skew direction, which takes faces that lie on the grid off the voxels' centres.
using FixedPoints = std::vector<std::array<std::int64_t, 3>>;
FixedPoints fixed_points(const Mesh& mesh, const Placement& placement);

// The lines along one direction.
class LatticeLines {
 public:
  LatticeLines() = default;
  LatticeLines(const FixedPoints& points, std::span<const Triangle> triangles, int q);

  [[nodiscard]] std::size_t count() const { return first_.size() - 1; }
  [[nodiscard]] std::span<const LineCrossing> crossings(std::size_t line) const {
    return std::span(crossings_).subspan(first_[line], first_[line + 1] - first_[line]);
  }
  // The voxel at or before `at`.
  [[nodiscard]] Int3 voxel(std::size_t line, double at) const;

  // Keeps only the crossings between solid and fluid, which is where the winding number is positive, and calls
  // submerged(line, crossing) for those that have fluid on both sides. If a line does not leave as often as it enters,
  // the mesh has a gap, and this returns a voxel at which that line crosses it.
  std::optional<Int3> keep_boundary(const std::function<void(std::size_t, const LineCrossing&)>& submerged);

  // The first crossing out of the fluid on the link from a voxel, with `at` as a share of that link.
  [[nodiscard]] std::optional<LineCrossing> first_exit(const Int3& voxel, bool backwards) const;

 private:
  // Sheared so that the lines run along the last coordinate.
  template <class Point>
  [[nodiscard]] Point sheared(const Point& point) const {
    const auto along = step_[2] * point[axes_[2]];
    return {point[axes_[0]] - step_[0] * along, point[axes_[1]] - step_[1] * along, along};
  }

  Int3 axes_{};
  Int3 step_{};  // the direction's components along those axes
  std::array<int, 2> low_{};
  std::array<int, 2> size_{};
  HostArray<std::size_t> first_{0};
  HostArray<LineCrossing> crossings_;
};

// The lines along every direction: those of q and its opposite stand at (q - 1) / 2.
std::vector<LatticeLines> lattice_lines(const Mesh& mesh, const Placement& placement, int directions);

inline std::optional<LineCrossing> first_exit(std::span<const LatticeLines> lines, const Int3& voxel, int q) {
  return lines[(q - 1) / 2].first_exit(voxel, q % 2 == 0);
}

}  // namespace pumice
