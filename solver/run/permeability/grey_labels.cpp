// From the grey labels of a case to the phases of its sample.
#include "solver/run/permeability/grey_labels.hpp"

#include <fmt/core.h>

#include "geometry/resampling.hpp"
#include "solver/case/units.hpp"
#include "solver/run/held_image.hpp"

namespace pumice {
namespace {

double in_voxels(const Case& input, const GreyLabel& label, double voxel_size_m) {
  const double area = voxel_size_m * voxel_size_m;
  const double permeability = round_to_decimal(label.permeability_m2 / area);
  if (permeability >= kLeastGreyPermeability && permeability <= kMostGreyPermeability) return permeability;
  const bool is_tight = permeability < kLeastGreyPermeability;
  throw InputError(fmt::format(
      "{} is {:.3g} times the area of a voxel, and must be {} {:g} times that, or {:.3g} mD. Check its unit, or {}.",
      input.where("geometry.grey." + label.name + ".permeability"), permeability, is_tight ? "at least" : "at most",
      is_tight ? kLeastGreyPermeability : kMostGreyPermeability,
      (is_tight ? kLeastGreyPermeability : kMostGreyPermeability) * area / kMillidarcyM2,
      is_tight ? "leave the label solid" : "make the label fluid"));
}

}  // namespace

std::vector<GreyPhase> read_grey_phases(const Case& input, Sample& sample, GeometryCache* cache) {
  const Geometry& geometry = input.geometry;
  // Their lattice follows the Morton curve, which the parts must then share.
  if (!geometry.grey.empty() && team::size() > 1 && input.ordering != Ordering::morton) {
    throw InputError(input.where("solver.ordering") + " must be `morton` for grey voxels on several processes.");
  }
  std::vector<GreyPhase> phases;
  for (const GreyLabel& label : geometry.grey) {
    const double permeability = in_voxels(input, label, sample.placement.voxel_size_m);
    const auto read = [&](const Crop& crop) {
      return input.at_key("geometry", [&] {
        return threshold_mask(*open_image(input, cache), {{static_cast<double>(label.value)}}, crop);
      });
    };
    Mask voxels = read(geometry.crop);
    // A crop may well miss it.
    if (voxels.fluid_count() == 0 && read({}).fluid_count() == 0) {
      throw InputError(fmt::format("{} matches no voxel. The image has {}.", input.where("geometry.grey." + label.name),
                                   describe_labels(input)));
    }
    voxels = in_cubes(std::move(voxels), sample.stored_edges_m);
    if (sample.outside) voxels.remove(*sample.outside);
    if (!geometry.padding.adds_nothing()) voxels = padded(std::move(voxels), {geometry.padding.layers, Phase::solid});
    sample.mask.remove(voxels);
    phases.push_back({std::move(voxels), label.porosity, permeability});
  }
  return phases;
}

void describe_grey_phases(const Case& input, const PoreSpace& pores, std::size_t sample_voxels, SampleFacts& facts) {
  for (std::size_t i = 0; i < pores.grey().size(); ++i) {
    const GreyLabel& label = input.geometry.grey[i];
    const auto count = static_cast<double>(pores.grey()[i].voxels.fluid_count());
    facts.grey.push_back(
        {label.value, count / static_cast<double>(sample_voxels), label.porosity, label.permeability_m2});
  }
}

}  // namespace pumice
