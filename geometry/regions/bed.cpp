// Which particles, and which of their periodic images, make up a bed.
#include "geometry/regions/bed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "geometry/regions/lattice_box.hpp"
#include "geometry/surfaces/points.hpp"
#include "geometry/surfaces/shells.hpp"
#include "platform/errors.hpp"

namespace pumice {
namespace {

using std::numbers::pi;

constexpr double kLeastDiameterCells = 2;
constexpr double kEntryDiameters = 2;
constexpr double kExitDiameters = 5;

// What spheres and bodies have in common.
struct Extent {
  Corners corners;
  double volume;
  double area;

  [[nodiscard]] Vector3 middle() const { return 0.5 * (corners[0] + corners[1]); }
  [[nodiscard]] bool reaches(const Corners& box, Axis axis) const {
    return corners[1][axis] > box[0][axis] && corners[0][axis] < box[1][axis];
  }
};

// The spheres', then the bodies'.
std::vector<Extent> extents_of(const Particles& particles) {
  std::vector<Extent> extents;
  extents.reserve(particles.spheres.size() + particles.bodies.size());
  for (const auto& [centre, r] : particles.spheres) {
    extents.push_back(
        {{centre - Vector3{{r, r, r}}, centre + Vector3{{r, r, r}}}, 4 * pi / 3 * r * r * r, 4 * pi * r * r});
  }
  for (const Mesh& body : particles.bodies) {
    Extent& extent = extents.emplace_back(Extent{{body.points[0], body.points[0]}, 0, 0});
    for (const Vector3& point : body.points) include_point(extent.corners[0], extent.corners[1], point);
    for (const Triangle& triangle : body.triangles) {
      extent.area += length(body.area_vector(triangle));
      extent.volume -= dot(body.area_vector(triangle), body.points[triangle[0]] - body.points[0]) / 3;
    }
  }
  return extents;
}

void add_copy(Particles& to, const Particles& from, std::size_t index, const Vector3& shift) {
  if (index < from.spheres.size()) {
    to.spheres.push_back({from.spheres[index].centre + shift, from.spheres[index].radius});
  } else {
    for (Vector3& point : to.bodies.emplace_back(from.bodies[index - from.spheres.size()]).points) point += shift;
  }
}

// shifts(extent) gives the places of a particle's copies, and none if it is left out.
template <class Shifts>
BedShape gather(const Particles& particles, const std::vector<Extent>& extents, double spacing_m,
                const Shifts& shifts) {
  BedShape bed{};
  bed.particles.notes = particles.notes;
  double volume = 0;
  double area = 0;
  for (std::size_t p = 0; p < extents.size(); ++p) {
    const std::vector<Vector3> copies = shifts(extents[p]);
    if (copies.empty()) continue;
    for (const Vector3& shift : copies) add_copy(bed.particles, particles, p, shift);
    volume += extents[p].volume;
    area += extents[p].area;
    ++bed.count;
  }
  if (bed.count == 0) {
    const auto [low, high] = bounds_m(particles);
    throw InputError(fmt::format("No particle lies in the bed: they reach from {} to {}. Check the box and the unit.",
                                 place_text(low), place_text(high)));
  }
  bed.sauter_diameter_m = 6 * volume / area;
  if (bed.sauter_diameter_m < kLeastDiameterCells * spacing_m) {
    throw InputError(
        fmt::format("The particles are only {:.2g} cells across. Check the unit. A spacing of {} would do.",
                    bed.sauter_diameter_m / spacing_m, format_length(bed.sauter_diameter_m / 20, 2)));
  }
  return bed;
}

// A periodic list keeps its middles in the box, or nearly so. The faces of a cut pass as many middles on the outside as
// on the inside, and may have whole particles beyond them.
bool goes_on_outside(const std::vector<Extent>& extents, const Corners& box, Axis axis) {
  constexpr std::size_t kFewestToTell = 8;
  std::size_t crossing = 0;
  std::size_t outside = 0;
  for (const Extent& extent : extents) {
    if (!extent.reaches(box, axis)) return true;
    const double half = (extent.corners[1][axis] - extent.corners[0][axis]) / 2;
    const double depth = std::min(extent.middle()[axis] - box[0][axis], box[1][axis] - extent.middle()[axis]);
    if (depth < half) ++crossing;
    if (depth < -0.25 * half) ++outside;
  }
  return outside >= kFewestToTell && 8 * outside > crossing;
}

}  // namespace

Particles bodies_of(const Mesh& surface) {
  Shells shells = find_shells(surface, Nesting::none);
  Particles particles{{}, std::vector<Mesh>(shells.shells.size()), std::move(shells.notes)};
  if (!shells.gaps.empty()) {
    particles.notes.push_back(fmt::format("Closed {} in the bodies.", counted(shells.gaps.size(), "hole", "holes")));
  }
  std::vector<PointSet> points(shells.shells.size());
  for (std::size_t t = 0; t < shells.shell_of.size(); ++t) {
    const auto corner = [&](int c) {
      return points[shells.shell_of[t]].add(shells.mesh.points[shells.mesh.triangles[t][c]]);
    };
    particles.bodies[shells.shell_of[t]].triangles.push_back({corner(0), corner(2), corner(1)});
  }
  for (std::size_t s = 0; s < points.size(); ++s) particles.bodies[s].points = points[s].points();
  return particles;
}

Corners bounds_m(const Particles& particles) {
  const std::vector<Extent> extents = extents_of(particles);
  Corners bounds = extents.at(0).corners;
  for (const Extent& extent : extents) {
    for (const Vector3& corner : extent.corners) include_point(bounds[0], bounds[1], corner);
  }
  return bounds;
}

BedShape bed_in_box(Particles particles, const BedBox& box, double spacing_m) {
  const std::vector<Extent> extents = extents_of(particles);
  Corners corners = box.corners_m;
  Periodic wraps{};
  std::vector<double> periods_m;
  std::vector<const char*> cut_axes;
  for (const Axis axis : kAxes) {
    const double edge_m = corners[1][axis] - corners[0][axis];
    if (!(edge_m > 0)) throw InputError(fmt::format("The box has no length along {}.", axis_name(axis)));
    wraps[axis] = box.wraps ? (*box.wraps)[axis] : box.periodic[axis] && !goes_on_outside(extents, corners, axis);
    if (box.periodic[axis] && !wraps[axis]) cut_axes.push_back(axis_name(axis));
    if (wraps[axis]) periods_m.push_back(edge_m);
    corners[1][axis] = corners[0][axis] + std::max(1.0, std::round(edge_m / spacing_m)) * spacing_m;
  }
  require_whole_cells("A periodic box's size", periods_m, spacing_m);
  if (!cut_axes.empty() && !box.wraps) {
    particles.notes.push_back(fmt::format(
        "The particles go on outside the box along {}, so it is taken as a cut out of a larger bed: they are cut at "
        "those faces, and only the flow wraps. `geometry.wrap` says otherwise.",
        fmt::join(cut_axes, ", ")));
  }
  BedShape bed = gather(particles, extents, spacing_m, [&](const Extent& extent) {
    std::vector<Vector3> shifts{Vector3{}};
    for (const Axis axis : kAxes) {
      if (!wraps[axis] && !extent.reaches(corners, axis)) shifts.clear();
      if (!wraps[axis]) continue;
      const double period = corners[1][axis] - corners[0][axis];
      const double first = std::ceil((corners[0][axis] - extent.corners[1][axis]) / period);
      const double images = std::floor((corners[1][axis] - extent.corners[0][axis]) / period) - first + 1;
      if (!(images <= 4)) throw InputError("A particle is larger than the periodic box. Check its size, and the box.");
      for (Vector3 shift : std::exchange(shifts, {})) {
        for (int image = 0; image < images; ++image) {
          shift[axis] = (first + image) * period;
          shifts.push_back(shift);
        }
      }
    }
    return shifts;
  });
  bed.box_m = corners;
  bed.periodic = box.periodic;
  return bed;
}

BedShape bed_in_tube(const Particles& particles, const BedTube& tube, double spacing_m) {
  const Corners all = bounds_m(particles);
  const Vector3 centre = tube.centre_m.value_or(0.5 * (all[0] + all[1]));
  const double radius_m = tube.diameter_m / 2;
  std::size_t cut = 0;
  BedShape bed = gather(particles, extents_of(particles), spacing_m, [&](const Extent& extent) {
    const Vector3 middle = extent.middle();
    const auto is_kept = [&](Axis axis) {
      return !tube.crop_m || (middle[axis] >= (*tube.crop_m)[0][axis] && middle[axis] <= (*tube.crop_m)[1][axis]);
    };
    Vector3 offset = middle - centre;
    Vector3 half = extent.corners[1] - middle;
    offset[tube.axis] = half[tube.axis] = 0;
    if (!std::ranges::all_of(kAxes, is_kept)) return std::vector<Vector3>{};
    if (length(offset) > radius_m) ++cut;
    return std::vector<Vector3>(length(offset) < radius_m + length(half) ? 1 : 0);
  });
  if (cut > 0) {
    bed.particles.notes.push_back(
        fmt::format("The middles of {} lie outside the tube, whose wall cuts through the bed.",
                    counted(cut, "particle", "particles")));
  }
  const Corners packed = bounds_m(bed.particles);
  const double half_m = std::ceil(radius_m / spacing_m - 1e-9) * spacing_m;
  bed.box_m = {centre - Vector3{{half_m, half_m, half_m}}, centre + Vector3{{half_m, half_m, half_m}}};
  // The openings need a few cells of clear fluid.
  const auto clear_m = [&](const std::optional<double>& length_m, double diameters) {
    return std::max(length_m.value_or(diameters * bed.sauter_diameter_m), 4 * spacing_m);
  };
  const double start_m = packed[0][tube.axis] - clear_m(tube.entry_m, kEntryDiameters);
  const double end_m = packed[1][tube.axis] + clear_m(tube.exit_m, kExitDiameters);
  bed.box_m[0][tube.axis] = start_m;
  bed.box_m[1][tube.axis] = start_m + std::ceil((end_m - start_m) / spacing_m - 1e-9) * spacing_m;
  bed.tube = {tube.axis, tube.diameter_m, {packed[0][tube.axis], packed[1][tube.axis]}};
  return bed;
}

}  // namespace pumice
