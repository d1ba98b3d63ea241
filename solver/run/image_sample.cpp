// From a case's image to a mask in space.
#include "solver/run/image_sample.hpp"

#include <fmt/format.h>

#include <cmath>

#include "solver/case/yaml.hpp"
#include "solver/post/scan.hpp"
#include "solver/run/held_image.hpp"

namespace pumice {
namespace {

double voxel_size_of(const Case& input, const VolumeInfo& info) {
  if (!has_cubic_voxels(info)) {
    throw InputError(
        fmt::format("{}: the voxels of {} are not cubes: its spacing is {:g}. Resample it to cubic voxels.",
                    input.where("geometry.image"), info.name, fmt::join(info.spacing.value(), " x ")));
  }
  if (input.geometry.voxel_size_m) return *input.geometry.voxel_size_m;
  if (const std::optional<double> stored = stored_voxel_size_m(info)) return *stored;
  throw InputError(fmt::format(
      "{} is missing, and {} {}. Give it with its unit, such as `voxel_size: 5.3 um`.",
      input.where("geometry.voxel_size"), info.name,
      info.spacing ? fmt::format("stores a spacing of {:g} with no unit", (*info.spacing)[kX]) : "stores none"));
}

}  // namespace

Sample read_image(const Case& input, GeometryCache* cache) {
  const Geometry& geometry = input.geometry;
  if (!geometry.fluid_value) {
    throw InputError(
        fmt::format("{} is missing. The image has {}. Say which are fluid: a label, a list of labels, {{below: N}} or "
                    "{{above: N}}.",
                    input.where("geometry.fluid_value"), describe_labels(input)));
  }
  const auto volume = input.at_key("geometry.image", [&] { return open_image(input, cache); });
  const VolumeInfo& info = volume->info();
  if (geometry.image.endian != Endian::little && info.format != "raw") {
    throw InputError(fmt::format("{} only applies to raw files, and {} is {}. Remove it.",
                                 input.where("geometry.endian"), info.name, info.format));
  }
  const double voxel_size_m = voxel_size_of(input, info);
  Sample sample{info.name,
                input.at_key("geometry",
                             [&] {
                               return (geometry.median ? read_median_mask : read_mask)(*volume, *geometry.fluid_value,
                                                                                       geometry.crop);
                             }),
                {voxel_size_m, {crop_origin_m(info, geometry.crop, voxel_size_m)}},
                {}};
  if (const auto stored = stored_voxel_size_m(info); stored && std::abs(*stored / voxel_size_m - 1) > 1e-3) {
    sample.notes.push_back(fmt::format(
        "The file stores a voxel size of {:g} m. The case's {:g} m is used in its place.", *stored, voxel_size_m));
  }
  return sample;
}

std::string describe_labels(const Case& input) {
  return input.at_key("geometry.image",
                      [&] { return describe(take_census(*open_volume(input.geometry.image), input.geometry.crop)); });
}

// What the file does not say is left in a comment, so that the case is refused until the user has filled it in.
std::string new_image_lines(const std::filesystem::path& image) {
  std::string lines =
      "  image: " + yaml_scalar(image.empty() ? "scan.tif" : std::filesystem::absolute(image).string()) + '\n';
  std::optional<double> voxel_size_m;
  if (image.extension() == ".raw") {
    lines += "  # size: [400, 400, 400]    # FILL IN: x, y and z\n  type: uint8\n";
  } else if (!image.empty()) {
    const auto volume = open_volume({.path = image});
    voxel_size_m = stored_voxel_size_m(volume->info());
    lines += fmt::format("  # It is {} voxels. Its values: {}.\n", fmt::join(volume->info().size, " x "),
                         describe(take_census(*volume)));
  }
  lines += voxel_size_m ? fmt::format("  voxel_size: {:g} um    # as the file stores it\n", *voxel_size_m * 1e6)
                        : "  # voxel_size: 5 um    # FILL IN: the edge of a voxel\n";
  return lines + "  # fluid_value: 0      # FILL IN: the fluid's label, a list of labels, {below: 90} or {above: 90}\n";
}

}  // namespace pumice
