// The links between two fluid voxels that a surface cuts.
#include "geometry/regions/thin_walls.hpp"

#include <algorithm>

#include "geometry/adjacency.hpp"
#include "platform/threads.hpp"

namespace pumice {
namespace {

// The two sides of a wall face opposite ways. Where a link grazes one side, the normals differ by less than 60 degrees.
constexpr double kGrazingCosine = 0.5;

// Paths through faces that stay in the fluid.
struct ClearPaths {
  std::span<const LatticeLines> lines;
  const Mask& mask;

  [[nodiscard]] bool is_fluid(const Int3& voxel) const {
    return wrapped(voxel, mask.size()) == voxel && mask.fluid(voxel);
  }

  [[nodiscard]] bool step(const Int3& from, int face) const {
    return is_fluid(neighbour_of(from, face)) && !first_exit(lines, from, face);
  }

  // With no step away from the goal.
  [[nodiscard]] bool lead(const Int3& from, const Int3& to) const {
    return from == to || std::ranges::any_of(kAxes, [&](Axis axis) {
             const int face = 2 * axis + (to[axis] > from[axis] ? 1 : 2);
             return to[axis] != from[axis] && step(from, face) && lead(neighbour_of(from, face), to);
           });
  }

  [[nodiscard]] bool bypass(const Int3& from, int q) const {
    const Int3 to = neighbour_of(from, q);
    for (int face = 1; !is_diagonal(face); ++face) {
      if (step(from, face) && lead(neighbour_of(from, face), to)) return true;
    }
    return false;
  }
};

bool is_graze(std::span<const LineCrossing> crossings, const Mesh& mesh) {
  const auto normal = [&](int i) { return normalised(mesh.area_vector(mesh.triangles[crossings[i].triangle])); };
  return crossings.size() == 2 && dot(normal(0), normal(1)) > kGrazingCosine;
}

// The voxels whose links along q are cut.
std::vector<Int3> cut_along(int q, const ClearPaths& paths, const Mesh& mesh) {
  const LatticeLines& lines = paths.lines[q / 2];
  std::vector<Int3> cut;
  for (std::size_t line = 0; line < lines.count(); ++line) {
    for (std::span rest = lines.crossings(line); !rest.empty();) {
      const double link_end = std::floor(rest[0].at) + 1;
      const std::span on_link(rest.begin(), std::ranges::find_if(rest, [&](auto& c) { return c.at >= link_end; }));
      rest = rest.subspan(on_link.size());
      if (on_link.size() < 2) continue;
      const Int3 from = lines.voxel(line, on_link[0].at);
      if (!paths.mask.slab().holds(from[kZ])) continue;
      if (!paths.is_fluid(from) || !paths.is_fluid(neighbour_of(from, q))) continue;
      if (!is_graze(on_link, mesh) || !paths.bypass(from, q)) cut.push_back(from);
    }
  }
  return cut;
}

}  // namespace

std::shared_ptr<const ThinWalls> find_thin_walls(std::span<const LatticeLines> lines, const Mesh& mesh,
                                                 const Mask& mask) {
  const MaskPlanes held(mask, 1);
  std::vector<std::vector<Int3>> cut(lines.size());
  parallel_for(cut.size(), 1,
               [&](std::size_t d) { cut[d] = cut_along(static_cast<int>(2 * d + 1), {lines, *held}, mesh); });
  std::shared_ptr<ThinWalls> walls;
  for (std::size_t d = 0; d < cut.size(); ++d) {
    const int q = static_cast<int>(2 * d + 1);
    for (const Int3& from : team::joined(cut[d])) {
      if (!walls) walls = std::make_shared<ThinWalls>();
      walls->cut(from, q);
      walls->cut(neighbour_of(from, q), opposite(q));
    }
  }
  return walls;
}

}  // namespace pumice
