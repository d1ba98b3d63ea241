// Particles in a box or a tube. Their union is solid.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "geometry/face_links.hpp"
#include "geometry/sphere.hpp"
#include "geometry/surfaces/mesh.hpp"

namespace pumice {

using Corners = std::array<Vector3, 2>;  // of a box: the low one and the high one

// In metres.
struct Particles {
  std::vector<Sphere> spheres{};
  std::vector<Mesh> bodies{};  // each is closed, and its normals point into it
  std::vector<std::string> notes{};
};

// Each shell of the surface is a body, whichever way it faces. Mends small holes. Throws InputError.
Particles bodies_of(const Mesh& surface);

Corners bounds_m(const Particles& particles);

// It runs through the middle of the bed's box, from face to face.
struct Tube {
  Axis axis;
  double diameter_m;
  std::array<double, 2> packed_m{};  // along the axis: where the particles begin and end
};

struct BedShape {
  Particles particles;  // those that reach into the box, and their periodic images
  Corners box_m;
  Periodic periodic;
  double sauter_diameter_m;  // 6 volume / area, of the particles as they would be apart
  std::size_t count;         // of the particles, without images
  std::optional<Tube> tube{};
};

struct BedBox {
  Corners corners_m;
  Periodic periodic{};
  // Along which axes what leaves the box comes back in. By default these are the periodic ones, but for those along
  // which the particles go on outside the box, so that it is a cut out of a larger bed.
  std::optional<Periodic> wraps{};
};

// Edges that do not wrap are rounded to whole cells. These throw InputError.
BedShape bed_in_box(Particles particles, const BedBox& box, double spacing_m);

struct BedTube {
  Axis axis = kZ;
  double diameter_m = 0;
  std::optional<Vector3> centre_m{};  // a point on the axis; by default in the middle of the particles
  std::optional<Corners> crop_m{};    // only particles whose middles lie in it are kept
  // Empty lengths before and after the particles. By default 2 and 5 of their diameters.
  std::optional<double> entry_m{};
  std::optional<double> exit_m{};
};

BedShape bed_in_tube(const Particles& particles, const BedTube& tube, double spacing_m);

}  // namespace pumice
