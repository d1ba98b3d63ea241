// A box with solid bodies in it.
#include <fmt/core.h>

#include "geometry/adjacency.hpp"
#include "geometry/regions/box_faces.hpp"
#include "geometry/regions/lattice_box.hpp"
#include "geometry/regions/mask_rows.hpp"
#include "geometry/regions/round_solid.hpp"
#include "geometry/regions/wall_mesh.hpp"
#include "platform/errors.hpp"

namespace pumice {
namespace {

using std::numbers::pi;

// No link can pass through a body this wide, in cells, except to graze it.
constexpr double kLeastBodyCells = 2;

struct PlacedBody {
  RoundSolid solid;  // in voxels
  BoundaryPart wall;
};

const char* wall_name(const RoundBody& body) { return body.cylinder_axis ? "cylinder" : "sphere"; }

Vector3 unit_vector(int axis) {
  Vector3 unit{};
  unit[axis % 3] = 1;
  return unit;
}

// Whether a body reaches between two planes across an axis.
bool reaches(const RoundBody& body, Axis axis, double low_m, double high_m) {
  return body.cylinder_axis == axis ||
         (body.centre_m[axis] + body.diameter_m / 2 > low_m && body.centre_m[axis] - body.diameter_m / 2 < high_m);
}

std::vector<std::string> body_walls(const BoxShape& box) {
  std::vector<std::string> walls;
  for (const RoundBody& body : box.bodies) {
    if (std::ranges::count(walls, wall_name(body)) == 0) walls.emplace_back(wall_name(body));
  }
  return walls;
}

Opening face_section(const BoxShape& box, const BoxFace& face) {
  const auto edge_m = [&](int axis) { return box.size_m[axis % 3] * unit_vector(axis); };
  const Vector3 start = face.side * edge_m(face.axis);
  const Vector3 u = edge_m(face.axis + 1);
  const Vector3 v = edge_m(face.axis + 2);
  const std::array corners{start, start + u, start + u + v, start + v};
  Opening section{start + 0.5 * (u + v), (2.0 * face.side - 1) * unit_vector(face.axis), length(u) * length(v), {}};
  for (int e = 0; e < 4; ++e) {
    section.outline.push_back({corners[e], corners[(e + 1) % 4], !box.periodic[(face.axis + 2 - e % 2) % 3]});
  }
  return section;
}

void check_body(const RoundBody& body, const FlowGeometry& geometry, const RegionOptions& options) {
  if (body.diameter_m < kLeastBodyCells * options.spacing_m) {
    throw InputError(fmt::format("The {} is only {:.2g} cells across. A spacing of {} or less would do.",
                                 wall_name(body), body.diameter_m / options.spacing_m,
                                 format_length(0.99 * body.diameter_m / kLeastBodyCells)));
  }
  for (const OpeningChoice& opening : options.openings) {
    const FoundOpening& found = geometry.openings[opening.found[0]];
    const double plane_m = found.section.centre_m[found.face->axis];
    if (!reaches(body, found.face->axis, plane_m, plane_m)) continue;
    throw InputError(fmt::format("The {} cuts through opening '{}' on face {}. Move it, or make that axis periodic.",
                                 wall_name(body), opening.name, found.face->name()));
  }
}

// The body and those of its periodic copies that a link can meet.
std::vector<Vector3> copies_m(const RoundBody& body, const BoxShape& box, double spacing_m) {
  std::vector<Vector3> centres{body.centre_m};
  for (const Axis axis : kAxes) {
    if (!box.periodic[axis] || body.cylinder_axis == axis) continue;
    const double period_m = box.size_m[axis];
    for (RoundBody copy = body; const Vector3& centre : std::exchange(centres, {})) {
      copy.centre_m = centre;
      for (const int shift : {-1, 0, 1}) {
        copy.centre_m[axis] = centre[axis] + (shift - std::floor(centre[axis] / period_m)) * period_m;
        if (reaches(copy, axis, -spacing_m, period_m + spacing_m)) centres.push_back(copy.centre_m);
      }
    }
  }
  return centres;
}

// The part of a body's wall that lies in the box and outside the other bodies.
void add_wall(Mesh& mesh, const RoundSolid& solid, std::span<const PlacedBody> bodies, const LatticeBox& box) {
  const auto add = [&](int columns, int rows, const auto& point) {
    const auto is_wet = [&](int i, int j) {
      const Vector3 middle = point(i + 0.5, j + 0.5);
      return std::ranges::all_of(kAxes, [&](Axis a) { return middle[a] > -0.5 && middle[a] < box.size[a] - 0.5; }) &&
             std::ranges::none_of(
                 bodies, [&](const PlacedBody& other) { return other.solid.chord(middle, {}, -1e-6).leave > 0; });
    };
    add_grid(mesh, columns, rows, [&](int i, int j) { return box.placement.position_m(point(i, j)); }, is_wet);
  };
  const int quarter = wall_edge_count(pi / 2 * solid.radius, 1, 16);
  for (const Axis axis : kAxes) {
    const Vector3 u = unit_vector(axis + 1);
    const Vector3 v = unit_vector(axis + 2);
    if (solid.axis[axis] != 0) {
      const int rows = wall_edge_count(box.size[axis], 1);
      add(4 * quarter, rows, [&](double i, double j) {
        const double angle = pi / 2 * i / quarter;
        Vector3 point = solid.centre + solid.radius * (std::cos(angle) * v + std::sin(angle) * u);
        point[axis] = box.size[axis] * j / rows - 0.5;
        return point;
      });
    }
    // A sphere is a cube, blown up.
    for (const double side : {-1, 1}) {
      const auto slope = [&](double i) { return std::tan(pi / 2 * (i / quarter - 0.5)); };
      const auto point = [&](double i, double j) {
        return solid.centre + solid.radius * normalised(side * (unit_vector(axis) - slope(i) * u) + slope(j) * v);
      };
      if (solid.axis == Vector3{}) add(quarter, quarter, point);
    }
  }
}

std::optional<BoundaryHit> first_body_hit(std::span<const PlacedBody> bodies, const Int3& voxel, int q) {
  std::optional<BoundaryHit> hit;
  for (const PlacedBody& body : bodies) {
    const Chord chord = body.solid.chord(to_vector(voxel), to_vector(neighbour_of({}, q)), 2 * kSkin);
    if (chord.leave > -chord.enter && chord.enter <= (hit ? hit->distance : 1)) hit = {chord.enter, body.wall};
  }
  return hit;
}

}  // namespace

FlowGeometry flow_geometry(const BoxShape& box) {
  if (!std::ranges::all_of(box.size_m, [](double edge_m) { return edge_m > 0; })) {
    throw InputError("A box's size must be above 0 along each axis.");
  }
  for (const RoundBody& body : box.bodies) {
    if (!(body.diameter_m > 0)) throw InputError(fmt::format("A {}'s diameter must be above 0.", wall_name(body)));
    for (const Axis axis : kAxes) {
      if (box.periodic[axis] || reaches(body, axis, 0, box.size_m[axis])) continue;
      throw InputError(fmt::format("The {} lies outside the box, which reaches from 0 to {} along {}. Move its centre.",
                                   wall_name(body), format_length(box.size_m[axis]), axis_name(axis)));
    }
  }
  FlowGeometry geometry{box, {}, body_walls(box), {}, box.size_m, box.periodic};
  geometry.volume_m3 = box.size_m[kX] * box.size_m[kY] * box.size_m[kZ];
  for (const BoxFace& face : bounding_faces(box.periodic)) {
    geometry.openings.push_back({face_section(box, face), face});
    geometry.walls.push_back(face.name());
  }
  return geometry;
}

Voxelised voxelise(const BoxShape& box, const FlowGeometry& geometry, const RegionOptions& options) {
  require_room(geometry, options, 0);
  require_whole_cells("A box's size", {box.size_m.begin(), box.size_m.end()}, options.spacing_m);
  const LatticeBox lattice = lattice_box({}, box.size_m, geometry.volume_m3, 0, options);
  const std::vector<std::string> walls = body_walls(box);
  std::vector<PlacedBody> bodies;
  for (const RoundBody& body : box.bodies) {
    check_body(body, geometry, options);
    const Vector3 axis = body.cylinder_axis ? unit_vector(*body.cylinder_axis) : Vector3{};
    for (const Vector3& centre_m : copies_m(body, box, options.spacing_m)) {
      bodies.push_back({{lattice.placement.in_voxels(centre_m), body.diameter_m / 2 / options.spacing_m, axis},
                        BoundaryPart::wall(std::ranges::find(walls, wall_name(body)) - walls.begin())});
    }
  }

  const auto first_hit = [bodies](const Int3& voxel, int q) { return first_body_hit(bodies, voxel, q); };
  Voxelised inside{lattice.placement, Mask(lattice.size), first_hit, walls, {}, {}};
  for_each_row(inside.mask, [&](int y, int z) {
    set_run(inside.mask, y, z, -Chord::kFar, Chord::kFar, true);
    for (const PlacedBody& body : bodies) {
      const Chord chord = body.solid.chord(to_vector({0, y, z}), unit_vector(kX), kSkin);
      set_run(inside.mask, y, z, chord.enter, chord.leave, false);
    }
  });
  for (const PlacedBody& body : bodies) add_wall(inside.surface, body.solid, bodies, lattice);

  FacePatches patches(inside.mask, box.periodic);
  for (int found = 0; const BoxFace& face : bounding_faces(box.periodic)) {
    patches.for_each_voxel(face, [&](const Int3& voxel) { patches.at(face, voxel) = found; });
    ++found;
  }
  return with_faces(std::move(inside), std::move(patches), geometry, options);
}

}  // namespace pumice
