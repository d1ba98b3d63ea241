// From a case's image to a mask in space.
#include "solver/run/image_sample.hpp"

#include <fmt/format.h>

#include <cmath>

#include "geometry/readers/formats.hpp"
#include "geometry/readers/region.hpp"
#include "geometry/resampling.hpp"
#include "solver/case/yaml.hpp"
#include "solver/post/scan.hpp"
#include "solver/run/held_image.hpp"

namespace pumice {
namespace {

using Edges = std::array<double, 3>;

std::optional<Edges> stored_edges_m(const VolumeInfo& info) {
  if (const std::optional<double> edge = stored_voxel_size_m(info)) return Edges{*edge, *edge, *edge};
  if (!info.spacing || !info.unit_m) return std::nullopt;
  return *info.unit_m * Vector3{*info.spacing};
}

// In micrometres, such as "5 um" or "[5 um, 5 um, 12 um]".
std::string as_typed(const Edges& edges_m) {
  if (std::ranges::count(edges_m, edges_m[kX]) == 3) return fmt::format("{:g} um", edges_m[kX] * 1e6);
  return fmt::format("[{:g} um, {:g} um, {:g} um]", edges_m[kX] * 1e6, edges_m[kY] * 1e6, edges_m[kZ] * 1e6);
}

Edges voxel_edges_of(const Case& input, const VolumeInfo& info) {
  if (input.geometry.voxel_edges_m) return *input.geometry.voxel_edges_m;
  const std::optional<double> edge = input.geometry.voxel_size_m;
  if (const std::optional<Edges> stored = stored_edges_m(info); stored && !edge) return *stored;
  if (!has_cubic_voxels(info)) {
    throw InputError(fmt::format(
        "{}: the voxels of {} are not cubes: its spacing is {:g}. To have them resampled, give all three edges with "
        "their unit, as `voxel_size: [x, y, z]`.",
        input.where("geometry.image"), info.name, fmt::join(info.spacing.value(), " x ")));
  }
  if (edge) return {*edge, *edge, *edge};
  throw InputError(
      fmt::format("{} is missing, and {} {}. Give it with its unit, such as `voxel_size: 5.3 um`.",
                  input.where("geometry.voxel_size"), info.name,
                  info.spacing ? fmt::format("stores a spacing of {:g} with no unit to rely on", (*info.spacing)[kX])
                               : "stores none"));
}

std::vector<std::string> notes_on_voxels(const VolumeInfo& info, const Edges& edges_m) {
  std::vector<std::string> notes;
  const auto agree = [](double one, double other) { return std::abs(one / other - 1) <= 1e-3; };
  if (const std::optional<Edges> stored = stored_edges_m(info);
      stored && !std::ranges::equal(*stored, edges_m, agree)) {
    notes.push_back(fmt::format("The file stores a voxel size of {}. The case's {} is used in its place.",
                                as_typed(*stored), as_typed(edges_m)));
  } else if (!has_cubic_voxels(info) &&
             !std::ranges::equal(normalised({*info.spacing}), normalised({edges_m}), agree)) {
    notes.push_back(fmt::format("The file's spacing of {:g} has other proportions than the case's {}, which is used.",
                                fmt::join(*info.spacing, " x "), as_typed(edges_m)));
  }
  if (info.is_turned) {
    notes.emplace_back(
        "The file turns or mirrors its axes. Here x, y and z are its columns, rows and slices as stored.");
  }
  return notes;
}

std::optional<Mask> outside_the_plug(const Case& input, Volume& volume, const Edges& edges_m,
                                     std::vector<std::string>& notes) {
  const Geometry& geometry = input.geometry;
  if (!geometry.plug.axis) return std::nullopt;
  const Int3 size = input.at_key("geometry", [&] { return cropped_size(volume, geometry.crop); });
  Int3 first{};
  for (const Axis axis : kAxes) first[axis] = geometry.crop[axis].value_or(VoxelRange{}).first;
  if (is_cut_by_box(geometry.plug, size, first, edges_m)) {
    notes.emplace_back(
        "The plug reaches outside the image or its crop, and is cut there. The figures refer to the part within, and "
        "to its area. Check the plug's diameter and centre.");
  }
  return input.at_key("geometry.plug", [&] { return outside_of(geometry.plug, size, first, edges_m); });
}

Mask fluid_of(const Geometry& geometry, Volume& volume, const std::optional<Mask>& outside,
              std::vector<std::string>& notes) {
  FluidValue fluid = geometry.fluid_value.value();
  if (fluid.by_otsu) {
    const OtsuSplit split = otsu_split(volume, geometry.crop, outside ? &*outside : nullptr);
    (fluid.below ? fluid.below : fluid.above) = split.threshold;
    notes.push_back(
        fmt::format("Otsu's method gave `fluid_value: {{{}: {}}}`. That split explains {:.0f} % of the "
                    "variance, where one in a single bell curve would explain 64 %.",
                    fluid.below ? "below" : "above", split.threshold, 100 * split.separation));
  }
  Mask mask = (geometry.median ? read_median_mask : read_mask)(volume, fluid, geometry.crop);
  if (outside) mask.remove(*outside);
  return mask;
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
  const Edges edges_m = voxel_edges_of(input, info);
  std::vector<std::string> notes = notes_on_voxels(info, edges_m);
  std::optional<Mask> outside = outside_the_plug(input, *volume, edges_m, notes);
  Mask mask = input.at_key("geometry", [&] { return fluid_of(geometry, *volume, outside, notes); });

  const Int3 stored_size = mask.size();
  Placement placement{std::ranges::min(edges_m), {crop_origin_m(info, geometry.crop, edges_m)}};
  for (const Axis axis : kAxes) placement.origin_m[axis] -= (edges_m[axis] - placement.voxel_size_m) / 2;
  mask = input.at_key("geometry.voxel_size", [&] { return in_cubes(std::move(mask), edges_m); });
  if (mask.size() != stored_size) {
    notes.push_back(
        fmt::format("The {} voxels of {} were resampled to cubes of {:g} um. The walls keep the scan's own steps.",
                    fmt::join(stored_size, " x "), as_typed(edges_m), placement.voxel_size_m * 1e6));
  }
  return {.name = info.name,
          .mask = std::move(mask),
          .placement = placement,
          .notes = std::move(notes),
          .outside = outside ? std::make_shared<Mask>(in_cubes(std::move(*outside), edges_m)) : nullptr,
          .stored_edges_m = edges_m};
}

std::string describe_labels(const Case& input) {
  return input.at_key("geometry.image",
                      [&] { return describe(take_census(*open_volume(input.geometry.image), input.geometry.crop)); });
}

// What the file does not say is left in a comment, so that the case is refused until the user has filled it in.
std::string new_image_lines(const std::filesystem::path& image) {
  std::string lines =
      "  image: " + yaml_scalar(image.empty() ? "scan.tif" : std::filesystem::absolute(image).string()) + '\n';
  std::optional<Edges> edges_m;
  if (needs_a_size(image)) {
    lines += "  # size: [400, 400, 400]    # FILL IN: x, y and z\n  type: uint8\n";
  } else if (!image.empty()) {
    const auto volume = open_volume({.path = image});
    edges_m = stored_edges_m(volume->info());
    lines += fmt::format("  # It is {} voxels. Its values: {}.\n", fmt::join(volume->info().size, " x "),
                         describe(take_census(*volume)));
  }
  lines += edges_m ? fmt::format("  voxel_size: {}    # as the file stores it\n", as_typed(*edges_m))
                   : "  # voxel_size: 5 um    # FILL IN: the edge of a voxel\n";
  return lines + "  # fluid_value: 0      # FILL IN: the fluid's label, a list of labels, {below: 90} or {above: 90}\n";
}

}  // namespace pumice
