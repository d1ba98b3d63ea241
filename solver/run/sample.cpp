// From a case's geometry to a mask in space.
#include "solver/run/sample.hpp"

#include <fmt/format.h>

#include <cmath>

#include "platform/errors.hpp"
#include "solver/post/scan.hpp"
#include "solver/run/survey.hpp"

namespace pumice {
namespace {

// Readers and generators know no case, so their messages get the place from here.
template <class Step>
auto at_key(const Case& input, std::string_view path, const Step& step) {
  try {
    return step();
  } catch (const InputError& error) {
    throw InputError(input.where(path) + ": " + error.what());
  }
}

Sample generate(const Geometry& geometry) {
  const GeneratedShape& shape = geometry.generated;
  const auto sample = [&](const char* name, Mask mask) {
    return Sample{name, std::move(mask), {.voxel_size_m = geometry.voxel_size_m.value()}, {}};
  };
  switch (shape.shape) {
    case Shape::sphere_array:
      return sample("a generated sphere array", sphere_array(shape.lattice, shape.solid_fraction, shape.size[kX]));
    case Shape::random_pack:
      return sample("a generated random pack", random_pack(shape.size, shape.diameter / 2, shape.porosity, shape.seed));
    case Shape::pipe:
      return sample("a generated pipe", pipe(shape.size, shape.diameter, shape.axis));
    case Shape::slit:
      break;
  }
  return sample("a generated slit", slit(shape.size, shape.width, shape.axis));
}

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

Sample read_image(const Case& input) {
  const Geometry& geometry = input.geometry;
  if (!geometry.fluid_value) {
    throw InputError(
        fmt::format("{} is missing. The image has {}. Say which are pores: a label, a list of labels, {{below: N}} or "
                    "{{above: N}}.",
                    input.where("geometry.fluid_value"), describe_labels(input)));
  }
  const auto volume = at_key(input, "geometry.image", [&] { return open_volume(geometry.image); });
  const VolumeInfo& info = volume->info();
  if (geometry.image.endian != Endian::little && info.format != "raw") {
    throw InputError(fmt::format("{} only applies to raw files, and {} is {}. Remove it.",
                                 input.where("geometry.endian"), info.name, info.format));
  }
  const double voxel_size_m = voxel_size_of(input, info);
  Sample sample{info.name,
                at_key(input, "geometry",
                       [&] {
                         return (geometry.median ? read_median_mask : read_mask)(*volume, *geometry.fluid_value,
                                                                                 geometry.crop);
                       }),
                {voxel_size_m, crop_origin_m(info, geometry.crop, voxel_size_m)},
                {}};
  if (const auto stored = stored_voxel_size_m(info); stored && std::abs(*stored / voxel_size_m - 1) > 1e-3) {
    sample.notes.push_back(fmt::format(
        "The file stores a voxel size of {:g} m. The case's {:g} m is used in its place.", *stored, voxel_size_m));
  }
  return sample;
}

// The sample stays where it is in space.
void pad(Sample& sample, const Padding& padding) {
  sample.notes.push_back(fmt::format("The sample of {} voxels was padded with {}. All figures refer to the padded box.",
                                     fmt::join(sample.mask.size(), " x "),
                                     padding.with == Phase::solid ? "solid" : "fluid"));
  sample.mask = padded(std::move(sample.mask), padding);
  Placement& placement = sample.placement;
  for (const Axis axis : kAxes) placement.origin_m[axis] -= padding.layers[axis][0] * placement.voxel_size_m;
}

}  // namespace

Sample load_sample(const Case& input) {
  const Geometry& geometry = input.geometry;
  Sample sample =
      geometry.is_image() ? read_image(input) : at_key(input, "geometry.generate", [&] { return generate(geometry); });
  if (!geometry.padding.adds_nothing()) at_key(input, "geometry.pad", [&] { pad(sample, geometry.padding); });
  return sample;
}

std::string describe_labels(const Case& input) {
  return at_key(input, "geometry.image",
                [&] { return describe(take_census(*open_volume(input.geometry.image), input.geometry.crop)); });
}

PreparedSample prepare(Sample sample, const Case& input) {
  PoreSpace pores(std::move(sample.mask), input.boundaries, input.ordering);
  SampleFacts facts = survey(std::move(sample.name), pores, sample.placement.voxel_size_m, input.permeability.axes);
  facts.notes.insert(facts.notes.begin(), sample.notes.begin(), sample.notes.end());
  return {std::move(pores), sample.placement, std::move(facts)};
}

}  // namespace pumice
