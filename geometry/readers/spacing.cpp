// The size and place of an image's voxels, as far as its file tells.
#include <algorithm>

#include "geometry/readers/image.hpp"

namespace pumice {

bool has_cubic_voxels(const VolumeInfo& info) {
  return !info.spacing || std::ranges::max(*info.spacing) <= 1.001 * std::ranges::min(*info.spacing);
}

std::optional<double> stored_voxel_size_m(const VolumeInfo& info) {
  if (!info.spacing || !info.unit_m || !has_cubic_voxels(info)) return std::nullopt;
  // TIFF holds x and y as rounded fractions, and z as the number that the user typed.
  return (*info.spacing)[kZ] * *info.unit_m;
}

std::array<double, 3> crop_origin_m(const VolumeInfo& info, const Crop& crop, double voxel_size_m) {
  std::array<double, 3> origin_m{};
  for (const Axis axis : kAxes) {
    const double stored = info.origin ? (*info.origin)[axis] : 0;
    const double spacing = info.spacing ? (*info.spacing)[axis] : 1;
    origin_m[axis] = (stored / spacing + crop[axis].value_or(VoxelRange{}).first) * voxel_size_m;
  }
  return origin_m;
}

}  // namespace pumice
