// A round pipe at any angle to the lattice.
#include "geometry/adjacency.hpp"
#include "geometry/regions/lattice_box.hpp"
#include "geometry/regions/mask_rows.hpp"
#include "geometry/regions/round_solid.hpp"
#include "geometry/regions/voxelised.hpp"
#include "geometry/regions/wall_mesh.hpp"
#include "platform/errors.hpp"

namespace pumice {
namespace {

using std::numbers::pi;

constexpr int kOutlineEdges = 256;

// On the wall, `step` of `steps` around it.
Vector3 wall_point_m(const PipeShape& pipe, double along_m, int step, int steps) {
  const Vector3 axis = normalised(pipe.direction);
  const auto [first, second] = tangents(axis);
  const double angle = 2 * pi * (step % steps) / steps;
  return along_m * axis + pipe.diameter_m / 2 * (std::cos(angle) * first + std::sin(angle) * second);
}

std::array<Vector3, 2> bounds_m(const PipeShape& pipe, const std::array<double, 2>& ends_m) {
  const Vector3 axis = normalised(pipe.direction);
  Vector3 low = ends_m[0] * axis;
  Vector3 high = low;
  include_point(low, high, ends_m[1] * axis);
  Vector3 reach{};
  for (const Axis a : kAxes) reach[a] = pipe.diameter_m / 2 * std::sqrt(std::max(0.0, 1 - axis[a] * axis[a]));
  return {low - reach, high + reach};
}

double section_m2(const PipeShape& pipe) { return pi / 4 * pipe.diameter_m * pipe.diameter_m; }

Mesh wall_mesh(const PipeShape& pipe, double spacing_m, const std::array<bool, 2>& closed) {
  const int around = wall_edge_count(pi * pipe.diameter_m, spacing_m, 64);
  const int along = wall_edge_count(pipe.length_m, spacing_m);
  const int rings = wall_edge_count(pipe.diameter_m / 2, spacing_m);
  const auto all = [](int, int) { return true; };
  Mesh mesh;
  add_grid(
      mesh, around, along, [&](int i, int j) { return wall_point_m(pipe, pipe.length_m * j / along, i, around); }, all);
  for (const int end : {0, 1}) {
    const auto on_disc = [&](int i, int j) {
      const double share = static_cast<double>(end == 0 ? j : rings - j) / rings;
      return end * pipe.length_m * normalised(pipe.direction) + share * wall_point_m(pipe, 0, i, around);
    };
    if (closed[end]) add_grid(mesh, around, rings, on_disc, all);
  }
  return part_of(mesh, [&](std::size_t t) { return length(mesh.area_vector(mesh.triangles[t])) > 0; });
}

}  // namespace

FlowGeometry flow_geometry(const PipeShape& pipe) {
  if (!(pipe.diameter_m > 0 && pipe.length_m > 0)) throw InputError("A pipe's diameter and length must be above 0.");
  if (!std::isnormal(length(pipe.direction))) throw InputError("A pipe's direction must be a vector other than zero.");
  const Vector3 axis = normalised(pipe.direction);
  const auto [low_m, high_m] = bounds_m(pipe, {0, pipe.length_m});
  FlowGeometry geometry{pipe, {}, {"pipe"}, low_m, high_m, {}, section_m2(pipe) * pipe.length_m};
  std::optional<Axis> aligned;
  for (const Axis a : kAxes) {
    if (axis[(a + 1) % 3] == 0 && axis[(a + 2) % 3] == 0) aligned = a;
  }
  if (pipe.periodic) {
    if (!aligned) throw InputError("A periodic pipe must lie along x, y or z. Turn it, or give it two openings.");
    geometry.periodic[*aligned] = true;
    return geometry;
  }
  for (const int end : {0, 1}) {
    const double along_m = end * pipe.length_m;
    FoundOpening opening{{along_m * axis, (2.0 * end - 1) * axis, section_m2(pipe), {}}};
    for (int e = 0; e < kOutlineEdges; ++e) {
      opening.section.outline.push_back(
          {wall_point_m(pipe, along_m, e, kOutlineEdges), wall_point_m(pipe, along_m, e + 1, kOutlineEdges), true});
    }
    if (aligned) opening.face = {*aligned, opening.section.normal[*aligned] > 0 ? 1 : 0};
    geometry.openings.push_back(opening);
  }
  return geometry;
}

Voxelised voxelise(const PipeShape& pipe, const FlowGeometry& geometry, const RegionOptions& options) {
  const double spacing_m = options.spacing_m;
  const std::vector<double> extensions_m = extensions_or(kDefaultExtensionCells * spacing_m, options);
  std::array<double, 2> ends_m{0, pipe.length_m};
  std::array<BoundaryPart, 2> caps{};
  for (std::size_t o = 0; o < options.openings.size(); ++o) {
    const std::size_t end = options.openings[o].found[0];
    ends_m[end] += end == 0 ? -extensions_m[o] : extensions_m[o];
    caps[end] = BoundaryPart::opening(o);
  }
  const auto [low_m, high_m] = bounds_m(pipe, ends_m);
  const double length_m = ends_m[1] - ends_m[0];
  const LatticeBox box =
      lattice_box(low_m, high_m, section_m2(pipe) * length_m, pi * pipe.diameter_m * length_m, options);
  if (pipe.periodic) require_whole_cells("A periodic pipe's length", {pipe.length_m}, spacing_m);

  const RoundSolid bore{box.placement.in_voxels({}), pipe.diameter_m / 2 / spacing_m, normalised(pipe.direction)};
  const auto between = [=](const std::array<double, 2>& planes_m, const Vector3& from, const Vector3& step,
                           double skin) {
    if (pipe.periodic) return Chord{};
    return chord_between(planes_m[0] / spacing_m + skin, planes_m[1] / spacing_m - skin,
                         dot(from - bore.centre, bore.axis), dot(step, bore.axis));
  };
  Mask mask(box.size);
  for_each_row(mask, [&](int y, int z) {
    const Chord side = bore.chord(to_vector({0, y, z}), {{1, 0, 0}}, -kSkin);
    const Chord ends = between(ends_m, to_vector({0, y, z}), {{1, 0, 0}}, kSkin);
    set_run(mask, y, z, std::max(side.enter, ends.enter), std::min(side.leave, ends.leave), true);
  });

  const auto first_hit = [=](const Int3& voxel, int q) -> std::optional<BoundaryHit> {
    const Vector3 from = to_vector(voxel);
    const Vector3 step = to_vector(neighbour_of({}, q));
    const double side = bore.chord(from, step, -2 * kSkin).leave;
    const double end = between(ends_m, from, step, 2 * kSkin).leave;
    if (std::min(side, end) > 1) return std::nullopt;
    if (end < side - 10 * kSkin) return {{end, caps[dot(step, bore.axis) > 0 ? 1 : 0]}};
    const Chord own = between({0, pipe.length_m}, from, step, -10 * kSkin);
    return {{side, BoundaryPart::wall(side >= own.enter && side <= own.leave ? 0 : 1)}};
  };
  const std::array closed{!pipe.periodic && !caps[0].is_opening, !pipe.periodic && !caps[1].is_opening};
  return {box.placement, std::move(mask), first_hit, geometry.walls, extensions_m, wall_mesh(pipe, spacing_m, closed)};
}

}  // namespace pumice
