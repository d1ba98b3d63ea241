// A vessel's surface on a lattice.
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <mutex>

#include "geometry/regions/lattice_box.hpp"
#include "geometry/regions/mask_rows.hpp"
#include "geometry/regions/thin_walls.hpp"
#include "geometry/regions/voxelised.hpp"
#include "geometry/regions/wall_mesh.hpp"
#include "platform/errors.hpp"

namespace pumice {
namespace {

constexpr int kOwnWall = -1;
constexpr double kNowhere = std::numeric_limits<double>::infinity();

double area_m2(const Mesh& mesh) {
  double area = 0;
  for (const Triangle& triangle : mesh.triangles) area += length(mesh.area_vector(triangle));
  return area;
}

std::array<Vector3, 2> bounds_m(const Mesh& mesh) {
  std::array bounds{mesh.points.at(0), mesh.points.at(0)};
  for (const Vector3& point : mesh.points) include_point(bounds[0], bounds[1], point);
  return bounds;
}

// The lumen, closed at the end of its extensions, and where the lattice's lines cross it.
struct CrossedSurface {
  ClosedSurface closed;
  std::vector<int> owner;  // for each triangle, which of the region's openings it caps or extends, or kOwnWall
  LatticeBox box{};
  std::vector<LatticeLines> lines;
  std::vector<double> clear_m;  // for each of those openings, how far its extension goes before it meets other fluid
};

// The triangles that were added to the wall hang together around each cap.
std::vector<int> owners(const ClosedSurface& closed, const Lumen& lumen, const RegionOptions& options) {
  const std::vector<Triangle>& triangles = closed.mesh.triangles;
  const std::size_t first_added = lumen.wall.triangles.size();
  DisjointSets sets(closed.mesh.points.size());
  for (const Triangle& triangle : std::span(triangles).subspan(first_added)) {
    sets.join(triangle[0], triangle[1]);
    sets.join(triangle[0], triangle[2]);
  }
  const Labels groups = std::move(sets).labels();
  std::vector<int> of_found(lumen.openings.size(), kOwnWall);
  for (std::size_t o = 0; o < options.openings.size(); ++o)
    of_found[options.openings[o].found[0]] = static_cast<int>(o);
  std::vector<int> of_group(groups.count, kOwnWall);
  std::vector<int> owner(triangles.size(), kOwnWall);
  for (std::size_t t = first_added; t < triangles.size(); ++t) {
    if (closed.opening[t] >= 0) owner[t] = of_group[groups.of_node[triangles[t][0]]] = of_found[closed.opening[t]];
  }
  for (std::size_t t = first_added; t < triangles.size(); ++t) {
    if (closed.opening[t] < 0) owner[t] = of_group[groups.of_node[triangles[t][0]]];
  }
  return owner;
}

CrossedSurface cross_surface(const Lumen& lumen, double volume_m3, std::span<const double> extensions_m,
                             const RegionOptions& options) {
  std::vector<double> of_found(lumen.openings.size(), -1);
  for (std::size_t o = 0; o < extensions_m.size(); ++o) {
    of_found[options.openings[o].found[0]] = extensions_m[o];
    volume_m3 += extensions_m[o] * lumen.openings[options.openings[o].found[0]].area_m2;
  }
  CrossedSurface crossed;
  crossed.closed = closed_surface(lumen, of_found);
  const Mesh& mesh = crossed.closed.mesh;
  const auto [low_m, high_m] = bounds_m(mesh);
  crossed.box = lattice_box(low_m, high_m, volume_m3, area_m2(mesh), options);
  const Placement& placement = crossed.box.placement;
  crossed.owner = owners(crossed.closed, lumen, options);
  crossed.lines = lattice_lines(mesh, placement, options.directions);
  crossed.clear_m.assign(extensions_m.size(), kNowhere);

  std::vector<std::optional<Int3>> gaps(crossed.lines.size());
  std::mutex mutex;
  parallel_for(crossed.lines.size(), 1, [&](std::size_t d) {
    LatticeLines& lines = crossed.lines[d];
    gaps[d] = lines.keep_boundary([&](std::size_t line, const LineCrossing& crossing) {
      const int o = crossed.owner[crossing.triangle];
      if (o == kOwnWall || extensions_m[o] == 0) return;
      const Opening& opening = lumen.openings[options.openings[o].found[0]];
      const Vector3 before = to_vector(lines.voxel(line, crossing.at));
      const Vector3 link = to_vector(lines.voxel(line, crossing.at + 1)) - before;
      const Vector3 place_m = placement.position_m(before + (crossing.at - std::floor(crossing.at)) * link);
      const double height_m = dot(place_m - opening.centre_m, opening.normal);
      // Lower down, a ragged rim may fold over its own extension.
      if (height_m < std::min(options.spacing_m, extensions_m[o]) / 2) return;
      const std::scoped_lock lock(mutex);
      crossed.clear_m[o] = std::min({crossed.clear_m[o], height_m, extensions_m[o]});
    });
  });
  for (const std::optional<Int3>& gap : gaps) {
    if (!gap) continue;
    throw InputError(fmt::format("The surface has a gap that could not be closed, in line with ({:.4g}) m. Mend it.",
                                 fmt::join(placement.position_m(to_vector(*gap)), ", ")));
  }
  return crossed;
}

// Shortens the default extensions that run into something, and returns whether there were any. Only if there are none
// is it the fault of one that was asked for.
bool shorten_extensions(std::span<double> extensions_m, std::span<const double> clear_m, const RegionOptions& options) {
  bool shortened = false;
  for (std::size_t o = 0; o < clear_m.size(); ++o) {
    if (clear_m[o] == kNowhere || options.openings[o].extension_m) continue;
    extensions_m[o] = std::max(0.0, clear_m[o] - options.spacing_m);
    shortened = true;
  }
  for (std::size_t o = 0; o < clear_m.size() && !shortened; ++o) {
    if (clear_m[o] == kNowhere) continue;
    throw InputError(fmt::format(
        "The extension of opening '{}' is {} long, and runs into another part of the vessel after {}. Shorten it.",
        options.openings[o].name, format_length(extensions_m[o]), format_length(clear_m[o])));
  }
  return shortened;
}

Mask fill_between(const LatticeLines& rows, const Int3& size) {
  Mask mask(size);
  parallel_for(rows.count(), 1024, [&](std::size_t line) {
    const std::span crossings = rows.crossings(line);
    const Int3 row = rows.voxel(line, 0);
    if (wrapped(row, size) != row) return;
    for (std::size_t c = 0; c < crossings.size(); c += 2) {
      set_run(mask, row[kY], row[kZ], crossings[c].at, crossings[c + 1].at, true);
    }
  });
  return mask;
}

}  // namespace

FlowGeometry flow_geometry(Lumen lumen) {
  FlowGeometry geometry;
  const auto [low_m, high_m] = bounds_m(lumen.wall);
  geometry.low_m = low_m;
  geometry.high_m = high_m;
  for (const Triangle& triangle : lumen.wall.triangles) {
    geometry.volume_m3 += dot(lumen.wall.points[triangle[0]] - low_m, lumen.wall.area_vector(triangle)) / 3;
  }
  for (const Opening& opening : lumen.openings) {
    geometry.volume_m3 += dot(opening.centre_m - low_m, opening.normal) * opening.area_m2 / 3;
    geometry.openings.push_back({opening});
  }
  geometry.walls = {"surface"};
  geometry.notes = lumen.notes;
  geometry.source = std::move(lumen);
  return geometry;
}

Voxelised voxelise(const Lumen& lumen, const FlowGeometry& geometry, const RegionOptions& options) {
  std::vector<double> extensions_m = extensions_or(kDefaultExtensionCells * options.spacing_m, options);
  const auto crossed = std::make_shared<CrossedSurface>();
  do {
    *crossed = cross_surface(lumen, geometry.volume_m3, extensions_m, options);
  } while (shorten_extensions(extensions_m, crossed->clear_m, options));

  const auto first_hit = [crossed, extensions_m](const Int3& voxel, int q) -> std::optional<BoundaryHit> {
    const std::optional<LineCrossing> exit = first_exit(crossed->lines, voxel, q);
    if (!exit) return std::nullopt;
    const int owner = crossed->owner[exit->triangle];
    if (crossed->closed.opening[exit->triangle] >= 0) return {{exit->at, BoundaryPart::opening(owner)}};
    return {{exit->at, BoundaryPart::wall(owner != kOwnWall && extensions_m[owner] > 0 ? 1 : 0)}};
  };
  Mask mask = fill_between(crossed->lines[0], crossed->box.size);
  std::shared_ptr thin_walls = find_thin_walls(crossed->lines, crossed->closed.mesh, mask);
  const Mesh wall = part_of(crossed->closed.mesh, [&](std::size_t t) { return crossed->owner[t] == kOwnWall; });
  return {crossed->box.placement,
          std::move(mask),
          first_hit,
          geometry.walls,
          extensions_m,
          refined(wall, std::max(2 * options.spacing_m, geometry.volume_m3 / area_m2(wall))),
          std::move(thin_walls)};
}

}  // namespace pumice
