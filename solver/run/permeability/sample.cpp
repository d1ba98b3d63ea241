// From a case's geometry to a mask in space.
#include "solver/run/permeability/sample.hpp"

#include <fmt/format.h>

#include "solver/run/permeability/survey.hpp"

namespace pumice {
namespace {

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
      geometry.is_image() ? read_image(input) : input.at_key("geometry.generate", [&] { return generate(geometry); });
  if (!geometry.padding.adds_nothing()) input.at_key("geometry.pad", [&] { pad(sample, geometry.padding); });
  return sample;
}

PreparedSample prepare(Sample sample, const Case& input) {
  PoreSpace pores(std::move(sample.mask), input.boundaries, input.ordering);
  SampleFacts facts = survey(std::move(sample.name), pores, sample.placement.voxel_size_m, input.permeability.axes);
  facts.notes.insert(facts.notes.begin(), sample.notes.begin(), sample.notes.end());
  return {std::move(pores), sample.placement, std::move(facts)};
}

}  // namespace pumice
