// From a case's list of spheres, or surface of bodies, to a bed.
#include "solver/run/particles.hpp"

#include <fmt/core.h>

namespace pumice {

CaseParticles read_particles(const Case& input, GeometryCache* cache) {
  if (cache != nullptr) {
    const std::string key = cache_key(
        input, {"geometry.spheres", "geometry.surface", "geometry.unit", "geometry.columns", "geometry.radius"});
    return *GeometryCache::keep(cache, key, [&] { return read_particles(input); });
  }
  const ParticleCase& given = input.particles;
  if (!given.surface.empty()) {
    const auto read = [&] { return bodies_of(read_mesh(given.surface, given.spheres.unit_m)); };
    return {given.surface.filename(), "geometry.surface", input.at_key("geometry.surface", read)};
  }
  SphereList list = input.at_key("geometry.spheres", [&] { return read_spheres(given.spheres); });
  return {given.spheres.path.filename(), "geometry.spheres", {std::move(list.spheres)}, list.box, list.is_unwrapped};
}

BedShape bed_in_box(CaseParticles read, const Case& input, const Periodic& periodic) {
  const ParticleCase& given = input.particles;
  BedBox box{read.box_m.value_or(Corners{}), periodic};
  for (const Axis axis : kAxes) {
    if (const auto& range = given.box_m[axis]) {
      for (const int side : {0, 1}) box.corners_m[side][axis] = (*range)[side];
    } else if (!read.box_m) {
      const Corners bounds = bounds_m(read.particles);
      throw InputError(
          fmt::format("{} needs a range along {}, where the particles reach from {:.6g} to {:.6g}. Write "
                      "it as `box: {{x: [0, 4], y: [0, 4], z: [0, 4]}}`.",
                      input.where("geometry.box"), axis_name(axis), bounds[0][axis] / given.spheres.unit_m,
                      bounds[1][axis] / given.spheres.unit_m));
    }
  }
  if (given.wrap) {
    Periodic& wraps = box.wraps.emplace();
    for (const Axis axis : *given.wrap) wraps[axis] = true;
  } else if (read.is_unwrapped) {
    if (box.corners_m != read.box_m) {
      throw InputError(input.where("geometry.box") +
                       ": the list's coordinates are unwrapped. If this is their periodic box, add `wrap: [x, y, z]`.");
    }
    box.wraps = {true, true, true};
  }
  return input.at_key(read.key, [&] { return bed_in_box(std::move(read.particles), box, given.spacing_m); });
}

}  // namespace pumice
