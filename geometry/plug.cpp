// A cylindrical core that lies within a box of voxels.
#include "geometry/plug.hpp"

#include <fmt/core.h>

#include <cmath>

#include "geometry/surface.hpp"
#include "platform/errors.hpp"
#include "platform/threads.hpp"

namespace pumice {

Mask outside_of(const Plug& plug, const Int3& size, const Int3& first, const std::array<double, 3>& edges_m) {
  const Axis along = plug.axis.value();
  const Axis u = along == kX ? kY : kX;
  const Axis v = along == kZ ? kY : kZ;
  const double edge_m = std::min(edges_m[u], edges_m[v]);
  double diameter_m = std::min(size[u] * edges_m[u], size[v] * edges_m[v]);
  if (plug.diameter) diameter_m = plug.diameter->length * (plug.diameter->in_voxels ? edge_m : 1);
  const auto centre = plug.centre.value_or(std::array{first[u] + size[u] / 2.0, first[v] + size[v] / 2.0});

  Mask outside(size);
  const auto fill_row = [&](int y, int z) {
    for (Int3 voxel{0, y, z}; voxel[kX] < size[kX]; ++voxel[kX]) {
      const double du = (first[u] + voxel[u] + 0.5 - centre[0]) * edges_m[u];
      const double dv = (first[v] + voxel[v] + 0.5 - centre[1]) * edges_m[v];
      outside.set(voxel, 4 * (du * du + dv * dv) > diameter_m * diameter_m);
    }
  };
  // Along y or z the rows repeat.
  const int rows = along == kY ? 1 : size[kY];
  const int slices = along == kZ ? 1 : size[kZ];
  parallel_for(slices, 1, [&](std::size_t z) {
    for (int y = 0; y < rows; ++y) fill_row(y, static_cast<int>(z));
  });
  parallel_for(size[kZ], 1, [&](std::size_t slice) {
    for (int y = 0, z = static_cast<int>(slice); y < size[kY]; ++y) {
      if (y >= rows || z >= slices) std::ranges::copy(outside.row(y % rows, z % slices), outside.row(y, z).begin());
    }
  });
  const std::size_t count = outside.fluid_count();
  if (count == 0 || count == voxel_count(size)) {
    throw InputError(fmt::format(
        "a plug of {:g} voxels across, with its centre at [{:g}, {:g}], holds {} of the section of {} x {} voxels. "
        "Check its diameter and centre, or remove it.",
        diameter_m / edge_m, centre[0], centre[1], count == 0 ? "all" : "none", size[u], size[v]));
  }
  return outside;
}

// The fluid and the solid each have the walls and their own part of the mantle.
double wall_area_within(const Mask& fluid, const Mask& outside) {
  Mask not_solid = fluid;
  not_solid.add(outside);
  const auto area = [](const Mask& mask) { return wall_area(mask, Boundaries::sealed); };
  return std::max(0.0, (area(fluid) + area(not_solid) - area(outside)) / 2);
}

}  // namespace pumice
