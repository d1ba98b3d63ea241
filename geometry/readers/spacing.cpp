// The size and place of an image's voxels, as far as its file tells.
#include <fmt/core.h>

#include <cmath>

#include "geometry/readers/formats.hpp"
#include "geometry/readers/header_text.hpp"
#include "geometry/readers/image.hpp"
#include "geometry/space.hpp"
#include "platform/errors.hpp"

namespace pumice {

void set_axis_steps(VolumeInfo& info, const AxisSteps& steps) {
  std::array<double, 3>& spacing = info.spacing.emplace();
  for (std::size_t axis = 0; axis < (info.is_2d ? 2U : 3U); ++axis) {
    const Vector3 step{steps[axis]};
    // To the digits that float32 holds.
    const std::vector<double> edge = numbers_in(fmt::format("{:.7g}", length(step)));
    if (edge.empty() || edge[0] <= 0) {
      throw InputError(
          fmt::format("{}: its voxels have no length along {}. Export it again.", info.name, axis_name(kAxes[axis])));
    }
    spacing[axis] = edge[0];
    info.is_turned |= step[axis] < (1 - 1e-6) * edge[0];
    for (std::size_t other = 0; other < axis; ++other) {
      if (std::abs(dot(step, Vector3{steps[other]})) <= 1e-3 * spacing[axis] * spacing[other]) continue;
      throw InputError(info.name + ": its voxels are not cubes, but sheared. Resample it to an upright image.");
    }
  }
  if (info.is_2d) spacing[kZ] = spacing[kX];
}

bool has_cubic_voxels(const VolumeInfo& info) {
  return !info.spacing || std::ranges::max(*info.spacing) <= 1.001 * std::ranges::min(*info.spacing);
}

std::optional<double> stored_voxel_size_m(const VolumeInfo& info) {
  if (!info.spacing || !info.unit_m || !has_cubic_voxels(info)) return std::nullopt;
  // TIFF holds x and y as rounded fractions, and z as the number that the user typed.
  return (*info.spacing)[kZ] * *info.unit_m;
}

std::array<double, 3> crop_origin_m(const VolumeInfo& info, const Crop& crop, const std::array<double, 3>& edges_m) {
  std::array<double, 3> origin_m{};
  for (const Axis axis : kAxes) {
    const double stored = info.origin ? (*info.origin)[axis] : 0;
    const double spacing = info.spacing ? (*info.spacing)[axis] : 1;
    origin_m[axis] = (stored / spacing + crop[axis].value_or(VoxelRange{}).first) * edges_m[axis];
  }
  return origin_m;
}

}  // namespace pumice
