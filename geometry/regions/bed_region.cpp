// A bed on a lattice, alone or in its tube.
#include "geometry/adjacency.hpp"
#include "geometry/mask_bricks.hpp"
#include "geometry/regions/bed_voxels.hpp"
#include "geometry/regions/lattice_box.hpp"
#include "geometry/regions/mask_rows.hpp"
#include "geometry/regions/round_solid.hpp"
#include "geometry/regions/sphere_grid.hpp"
#include "geometry/regions/thin_walls.hpp"
#include "geometry/regions/wall_mesh.hpp"
#include "geometry/surfaces/shells.hpp"
#include "platform/errors.hpp"

namespace pumice {
namespace {

constexpr int kParticleWall = 0;
constexpr int kTubeWall = 1;

// A link through a face of the box meets that face half-way. If the face is periodic, it goes on from the opposite one,
// where the particles need not match. hit(voxel, q) knows no faces.
template <class Hit>
BoundaryQuery within_box(const Hit& hit, const Int3& box, const Periodic& periodic) {
  return [=](const Int3& voxel, int q) -> std::optional<BoundaryHit> {
    std::optional<double> distance = hit(voxel, q);
    const Int3 ahead = neighbour_of(voxel, q);
    if (wrapped(ahead, box) != ahead && distance.value_or(1) > 0.5) {
      const Int3 end = periodic_neighbour(voxel, q, box, periodic);
      distance = wrapped(end, box) != end ? 0.5 : hit(neighbour_of(end, q, -1), q);
      if (distance) distance = std::max(*distance, 0.5);
    }
    if (!distance) return std::nullopt;
    return {{*distance, BoundaryPart::wall(kParticleWall)}};
  };
}

BoundaryQuery grid_query(const std::shared_ptr<const SphereGrid>& grid, const Int3& box, const Periodic& periodic) {
  return within_box([grid](const Int3& voxel, int q) { return grid->first_hit(voxel, q); }, box, periodic);
}

// The bodies inside a casing, so that the surface winds once around the fluid, and less around any solid.
Mesh cased_bodies(const BedShape& bed, double spacing_m) {
  Corners casing = bounds_m(bed.particles);
  for (const Vector3& corner : bed.box_m) include_point(casing[0], casing[1], corner);
  Mesh mesh;
  for (int corner = 0; corner < 8; ++corner) {
    Vector3& point = mesh.points.emplace_back();
    for (const Axis axis : kAxes) {
      const int side = corner >> axis & 1;
      point[axis] = casing[side][axis] + (2 * side - 1) * 3 * spacing_m;
    }
  }
  for (const Axis axis : kAxes) {
    const std::uint32_t w = 1U << axis;
    const std::uint32_t u = 1U << (axis + 1) % 3;
    const std::uint32_t v = 1U << (axis + 2) % 3;
    add_quad(mesh, {0, v, u + v, u});
    add_quad(mesh, {w, w + u, w + u + v, w + v});
  }
  for (const Mesh& body : bed.particles.bodies) {
    const auto first = static_cast<std::uint32_t>(mesh.points.size());
    mesh.points.insert(mesh.points.end(), body.points.begin(), body.points.end());
    for (const Triangle& t : body.triangles) mesh.triangles.push_back({first + t[0], first + t[1], first + t[2]});
  }
  return mesh;
}

// A wall that passes between two fluid voxels takes one of them, and so stays tight.
void thicken_thin_walls(std::span<const LatticeLines> lines, const Mesh& mesh, Mask& mask) {
  const std::shared_ptr<const ThinWalls> walls = find_thin_walls(lines.first(3), mesh, mask);
  if (!walls) return;
  for_each_row(mask, [&](int y, int z) {
    for (int x = 0; x < mask.size()[kX]; x += kBrickEdge) {
      const ThinWalls::BrickCuts* cuts = walls->find({x, y, z});
      for (Int3 voxel{x, y, z}; cuts != nullptr && voxel[kX] < x + kBrickEdge; ++voxel[kX]) {
        if ((((*cuts)[1] | (*cuts)[3] | (*cuts)[5]) >> bit_of(voxel) & 1) != 0) mask.set(voxel, false);
      }
    }
  });
}

BoundaryQuery draw_bodies(const BedShape& bed, const Placement& placement, int directions, Mask& mask) {
  const Mesh mesh = cased_bodies(bed, placement.voxel_size_m);
  const auto lines = std::make_shared<std::vector<LatticeLines>>(lattice_lines(mesh, placement, directions));
  parallel_for(lines->size(), 1, [&](std::size_t d) {
    if (const std::optional<Int3> gap = (*lines)[d].keep_boundary([](std::size_t, const LineCrossing&) {})) {
      throw InputError("A body is not closed near " + place_text(placement.position_m(to_vector(*gap))) + ". Mend it.");
    }
  });
  const LatticeLines& rows = lines->front();
  parallel_for(rows.count(), 512, [&](std::size_t line) {
    const Int3 voxel = rows.voxel(line, 0);
    if (wrapped(voxel, mask.size()) != voxel) return;
    const std::span crossings = rows.crossings(line);
    for (std::size_t c = 0; c + 1 < crossings.size(); c += 2) {
      set_run(mask, voxel[kY], voxel[kZ], crossings[c].at, crossings[c + 1].at, true);
    }
  });
  thicken_thin_walls(*lines, mesh, mask);
  const auto hit = [lines](const Int3& voxel, int q) {
    const std::optional<LineCrossing> exit = first_exit(*lines, voxel, q);
    return exit ? std::optional(exit->at) : std::nullopt;
  };
  return within_box(hit, mask.size(), bed.periodic);
}

double box_volume_m3(const BedShape& bed) {
  const Vector3 size_m = bed.box_m[1] - bed.box_m[0];
  return size_m[kX] * size_m[kY] * size_m[kZ];
}

BedVoxels draw_particles(const BedShape& bed, const RegionOptions& options) {
  constexpr double kUsualPorosity = 0.4;
  const double volume_m3 = box_volume_m3(bed);
  const double area_m2 = static_cast<double>(bed.count) * std::numbers::pi * std::pow(bed.sauter_diameter_m, 2);
  LatticeBox box = lattice_box({}, bed.box_m[1] - bed.box_m[0], kUsualPorosity * volume_m3,
                               std::min(area_m2, 4 * volume_m3 / bed.sauter_diameter_m), options);
  box.placement.origin_m += bed.box_m[0];
  BedVoxels voxels{box.placement, Mask(box.size), {}};
  if (!bed.particles.bodies.empty()) {
    voxels.first_hit = draw_bodies(bed, box.placement, options.directions, voxels.mask);
    return voxels;
  }
  std::vector<Sphere> spheres = bed.particles.spheres;
  for (Sphere& sphere : spheres) sphere = {box.placement.in_voxels(sphere.centre), sphere.radius / options.spacing_m};
  const auto grid = std::make_shared<const SphereGrid>(std::move(spheres), box.size);
  for_each_row(voxels.mask, [&](int y, int z) { set_run(voxels.mask, y, z, -Chord::kFar, Chord::kFar, true); });
  grid->draw(voxels.mask);
  voxels.first_hit = grid_query(grid, box.size, bed.periodic);
  return voxels;
}

// Nothing leaves a closed pore, so its pressure would drift with the mass that a flow gives back to its cells.
void fill_closed_pores(Mask& mask, Ordering ordering) {
  const PoreSpace pores(mask, Boundaries::periodic, ordering);
  Mask open(mask.size());
  for (const Axis axis : kAxes) {
    if (pores.path_count(axis) == 0 || (axis != kX && pores.same_domain(kX, axis))) continue;
    const FlowDomain domain = pores.domain(axis);
    BrickList bricks;
    for (const Piece& piece : domain.cells.pieces()) bricks.emplace_back(piece.origin, piece.voxels);
    set_voxels(open, bricks, true);
  }
  if (open.fluid_count() > 0) mask = std::move(open);
}

}  // namespace

BedVoxels bed_voxels(const BedShape& bed, double spacing_m) { return draw_particles(bed, {.spacing_m = spacing_m}); }

BoundaryQuery pack_query(const std::vector<Sphere>& spheres, const Int3& box, const Periodic& periodic) {
  std::vector<Sphere> images;
  for (const Sphere& sphere : spheres) {
    for (int q = 0; q < kD3Q27; ++q) {
      Sphere image = sphere;
      for (const Axis axis : kAxes) image.centre[axis] += kSteps[q][axis] * box[axis];
      const auto reaches = [&](Axis a) {
        return std::abs(image.centre[a] + 0.5 - box[a] / 2.0) < box[a] / 2.0 + image.radius;
      };
      if (std::ranges::all_of(kAxes, reaches)) images.push_back(image);
    }
  }
  return grid_query(std::make_shared<const SphereGrid>(std::move(images), box), box, periodic);
}

FlowGeometry flow_geometry(BedShape bed) {
  FlowGeometry geometry{{},           {},           {"particles"},      bed.box_m[0],
                        bed.box_m[1], bed.periodic, box_volume_m3(bed), bed.particles.notes};
  if (bed.tube) {
    const Axis axis = bed.tube->axis;
    PipeShape pipe{bed.tube->diameter_m, bed.box_m[1][axis] - bed.box_m[0][axis], {}};
    pipe.direction[axis] = 1;
    Vector3 start_m = 0.5 * (bed.box_m[0] + bed.box_m[1]);
    start_m[axis] = bed.box_m[0][axis];
    geometry.openings = flow_geometry(pipe).openings;
    for (FoundOpening& opening : geometry.openings) {
      opening.section.centre_m += start_m;
      for (Opening::Edge& edge : opening.section.outline) edge = {edge.from + start_m, edge.to + start_m, true};
    }
    geometry.walls.emplace_back("tube");
  }
  geometry.source = std::move(bed);
  return geometry;
}

Voxelised voxelise(const BedShape& bed, const FlowGeometry& geometry, const RegionOptions& options) {
  BedVoxels voxels = draw_particles(bed, options);
  if (bed.periodic == Periodic{true, true, true}) fill_closed_pores(voxels.mask, options.ordering);
  if (bed.tube) {
    const Axis axis = bed.tube->axis;
    const Int3 box = voxels.mask.size();
    RoundSolid bore{voxels.placement.in_voxels(0.5 * (bed.box_m[0] + bed.box_m[1])),
                    bed.tube->diameter_m / 2 / options.spacing_m};
    bore.axis[axis] = 1;
    for_each_row(voxels.mask, [&](int y, int z) {
      const Chord inside = bore.chord(to_vector({0, y, z}), {{1, 0, 0}}, -kSkin);
      set_run(voxels.mask, y, z, -Chord::kFar, inside.enter, false);
      set_run(voxels.mask, y, z, inside.leave, Chord::kFar, false);
    });
    std::array ends{BoundaryPart::wall(kTubeWall), BoundaryPart::wall(kTubeWall)};
    for (std::size_t o = 0; o < options.openings.size(); ++o)
      ends[options.openings[o].found[0]] = BoundaryPart::opening(o);
    voxels.first_hit = [=, particles = std::move(voxels.first_hit)](const Int3& voxel, int q) {
      std::optional<BoundaryHit> hit = particles(voxel, q);
      const int ahead = neighbour_of(voxel, q)[axis];
      if (ahead < 0 || ahead == box[axis]) hit = {0.5, ends[ahead < 0 ? 0 : 1]};
      const double wall = bore.chord(to_vector(voxel), to_vector(neighbour_of({}, q)), -2 * kSkin).leave;
      if (wall <= (hit ? hit->distance : 1)) hit = {wall, BoundaryPart::wall(kTubeWall)};
      return hit;
    };
  }
  return {voxels.placement,
          std::move(voxels.mask),
          std::move(voxels.first_hit),
          geometry.walls,
          std::vector<double>(options.openings.size()),
          {}};
}

}  // namespace pumice
