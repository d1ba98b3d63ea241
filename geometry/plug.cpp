// A cylindrical core that lies within a box of voxels.
#include "geometry/plug.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "geometry/surface.hpp"
#include "platform/errors.hpp"

namespace pumice {
namespace {

// The plug's section, in the plane of the axes u and v.
struct Disc {
  Disc(const Plug& plug, const Int3& size, const Int3& box_first, const std::array<double, 3>& voxel_edges_m)
      : u(plug.axis == kX ? kY : kX),
        v(plug.axis == kZ ? kY : kZ),
        first(box_first),
        edges_m(voxel_edges_m),
        edge_m(std::min(edges_m[u], edges_m[v])),
        diameter_m(plug.diameter ? plug.diameter->length * (plug.diameter->in_voxels ? edge_m : 1)
                                 : std::min(size[u] * edges_m[u], size[v] * edges_m[v])),
        centre(plug.centre.value_or(std::array{first[u] + size[u] / 2.0, first[v] + size[v] / 2.0})) {}

  // The voxel of the box at these places along u and v.
  [[nodiscard]] bool holds(int at_u, int at_v) const {
    const double du = (first[u] + at_u + 0.5 - centre[0]) * edges_m[u];
    const double dv = (first[v] + at_v + 0.5 - centre[1]) * edges_m[v];
    return 4 * (du * du + dv * dv) <= diameter_m * diameter_m;
  }

  Axis u;
  Axis v;
  Int3 first;
  std::array<double, 3> edges_m;
  double edge_m;
  double diameter_m;
  std::array<double, 2> centre;
};

}  // namespace

Mask outside_of(const Plug& plug, const Int3& size, const Int3& first, const std::array<double, 3>& edges_m) {
  const Axis along = plug.axis.value();
  const Disc disc(plug, size, first, edges_m);
  Mask outside(size);
  const auto fill_row = [&](int y, int z) {
    for (Int3 voxel{0, y, z}; voxel[kX] < size[kX]; ++voxel[kX])
      outside.set(voxel, !disc.holds(voxel[disc.u], voxel[disc.v]));
  };
  // Along y or z the rows repeat.
  const int rows = along == kY ? 1 : size[kY];
  const auto is_drawn = [&](int z) { return along != kZ || z == outside.slab().first; };
  outside.for_each_plane([&](int z) {
    for (int y = 0; is_drawn(z) && y < rows; ++y) fill_row(y, z);
  });
  outside.for_each_plane([&](int z) {
    for (int y = is_drawn(z) ? rows : 0; y < size[kY]; ++y)
      std::ranges::copy(outside.row(y % rows, is_drawn(z) ? z : outside.slab().first), outside.row(y, z).begin());
  });
  const std::size_t count = outside.fluid_count();
  if (count == 0 || count == voxel_count(size)) {
    throw InputError(fmt::format(
        "a plug of {:g} voxels across, with its centre at [{:g}, {:g}], holds {} of the section of {} x {} voxels. "
        "Check its diameter and centre, or remove it.",
        disc.diameter_m / disc.edge_m, disc.centre[0], disc.centre[1], count == 0 ? "all" : "none", size[disc.u],
        size[disc.v]));
  }
  return outside;
}

bool is_cut_by_box(const Plug& plug, const Int3& size, const Int3& first, const std::array<double, 3>& edges_m) {
  const Disc disc(plug, size, first, edges_m);
  for (int i = 0; i < std::max(size[disc.u], size[disc.v]); ++i) {
    if (disc.holds(i, -1) || disc.holds(i, size[disc.v]) || disc.holds(-1, i) || disc.holds(size[disc.u], i))
      return true;
  }
  return false;
}

// The fluid and the solid each have the walls and their own part of the mantle.
double wall_area_within(const Mask& fluid, const Mask& outside) {
  Mask not_solid = fluid;
  not_solid.add(outside);
  const auto area = [](const Mask& mask) { return wall_area(mask, Boundaries::sealed); };
  return std::max(0.0, (area(fluid) + area(not_solid) - area(outside)) / 2);
}

}  // namespace pumice
