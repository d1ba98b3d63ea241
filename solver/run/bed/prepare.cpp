// From a case's particles to a bed's cells, and the checks of its velocities.
#include "solver/run/bed/prepare.hpp"

#include <fmt/core.h>

#include "solver/studies/flow.hpp"

namespace pumice {
namespace {

constexpr double kFairDiameterCells = 16;

BedShape bed_of(CaseParticles read, const Case& input) {
  BedTube tube = input.bed.tube;
  if (tube.diameter_m == 0) return bed_in_box(std::move(read), input, {true, true, true});
  Corners& crop_m = tube.crop_m.emplace(bounds_m(read.particles));
  for (const Axis axis : kAxes) {
    const auto& range = input.particles.box_m[axis];
    if (range) std::tie(crop_m[0][axis], crop_m[1][axis]) = std::pair((*range)[0], (*range)[1]);
  }
  return input.at_key("geometry", [&] { return bed_in_tube(read.particles, tube, input.particles.spacing_m); });
}

FlowRegion region_of(const BedShape& bed, const Case& input) {
  RegionOptions options{.spacing_m = input.particles.spacing_m, .ordering = input.ordering};
  if (bed.tube) options.openings = {{"inlet", {0}}, {"outlet", {1}}};
  FlowRegion region = discretise(flow_geometry(bed), options);
  const Axis axis = input.bed.tube.axis;
  if (!bed.tube && PoreSpace(region.mask, Boundaries::periodic, input.ordering).path_count(axis) == 0) {
    throw InputError(
        fmt::format("No path leads through the bed along {}. Check the particles' sizes, or choose a smaller "
                    "spacing.",
                    axis_name(axis)));
  }
  return region;
}

}  // namespace

BedGeometry bed_geometry(CaseParticles read, const Case& input) {
  std::string name = read.name;
  BedShape shape = bed_of(std::move(read), input);
  FlowRegion region = input.at_key("geometry", [&] { return region_of(shape, input); });
  return {std::move(name), std::move(shape), std::move(region)};
}

PreparedBed::PreparedBed(const Case& input, const BedGeometry& geometry)
    : region(geometry.region),
      span(region, geometry.shape, input.bed.tube.axis),
      options(input.bed.options),
      facts{geometry.name,
            geometry.shape.count,
            geometry.shape.sauter_diameter_m,
            span.porosity(),
            region.mask.size(),
            input.particles.spacing_m,
            region.cells().total_count(),
            span.axis(),
            geometry.shape.tube,
            span.ends_m(),
            region.notes} {
  if (span.porosity() >= 1) {
    throw InputError(input.where("geometry") +
                     ": no cell lies in a particle. Check the box, the unit and the spacing.");
  }
  for (const double reynolds : input.bed.reynolds) {
    options.velocities_m_s.push_back(reynolds / options.fluid.reynolds(1, facts.diameter_m));
  }
  input.at_key(input.bed.reynolds.empty() ? "bed.velocities" : "bed.reynolds",
               [&] { check_bed_resolution(span, options); });
  if (facts.diameter_m < 0.999 * kFairDiameterCells * facts.spacing_m) {
    facts.notes.push_back(
        fmt::format("With fewer than {} cells across a particle, a dense bed's gradient may be off "
                    "by several percent. Check it with a smaller spacing.",
                    kFairDiameterCells));
  }
}

MemoryEstimate memory_needed(const PreparedBed& bed, const DeviceInfo& device) {
  const std::size_t lattice_bytes = flow_device_bytes(bed.region, bed.options.precision);
  const std::size_t device_bytes = device.is_gpu ? lattice_bytes : 0;
  return {device_bytes, bed.region.cells().count() * sizeof(FlowCell) + lattice_bytes - device_bytes};
}

}  // namespace pumice
