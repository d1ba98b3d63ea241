// From a case's geometry to a mask in space.
#include "solver/run/permeability/sample.hpp"

#include <fmt/format.h>

#include "geometry/adjacency.hpp"
#include "geometry/regions/bed_voxels.hpp"
#include "geometry/regions/cut_links.hpp"
#include "solver/run/particles.hpp"
#include "solver/run/permeability/grey_labels.hpp"
#include "solver/run/permeability/survey.hpp"

namespace pumice {
namespace {

Sample from_particles(const Case& input, GeometryCache* cache) {
  CaseParticles read = read_particles(input, cache);
  std::string name = read.name;
  const BedShape bed = bed_in_box(std::move(read), input, periodic_axes(input.boundaries));
  BedVoxels voxels = input.at_key("geometry.spacing", [&] { return bed_voxels(bed, input.particles.spacing_m); });
  return {.name = std::move(name),
          .mask = std::move(voxels.mask),
          .placement = voxels.placement,
          .notes = bed.particles.notes,
          .first_hit = std::move(voxels.first_hit)};
}

Sample generate(const Case& input) {
  const Geometry& geometry = input.geometry;
  std::vector<Sphere> spheres;
  const GeneratedShape& shape = geometry.generated;
  const auto sample = [&](const char* name, Mask mask) {
    Sample made{name, std::move(mask), {.voxel_size_m = geometry.voxel_size_m.value()}, {}};
    if (!spheres.empty()) made.first_hit = pack_query(spheres, shape.size, periodic_axes(input.boundaries));
    return made;
  };
  switch (shape.shape) {
    case Shape::sphere_array:
      return sample("a generated sphere array",
                    sphere_array(shape.lattice, shape.solid_fraction, shape.size[kX], &spheres));
    case Shape::random_pack:
      return sample("a generated random pack",
                    random_pack(shape.size, shape.diameter / 2, shape.porosity, shape.seed, &spheres));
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
  if (sample.first_hit) {
    sample.first_hit = [inside = std::move(sample.first_hit), box = sample.mask.size(), padding](Int3 voxel, int q) {
      for (const Axis axis : kAxes) voxel[axis] -= padding.layers[axis][0];
      const auto is_inside = [&](const Int3& at) {
        return std::ranges::all_of(kAxes, [&](Axis axis) { return at[axis] >= 0 && at[axis] < box[axis]; });
      };
      return is_inside(voxel) && is_inside(neighbour_of(voxel, q)) ? inside(voxel, q) : std::nullopt;
    };
  }
  sample.mask = padded(std::move(sample.mask), padding);
  Placement& placement = sample.placement;
  for (const Axis axis : kAxes) placement.origin_m[axis] -= padding.layers[axis][0] * placement.voxel_size_m;
}

}  // namespace

Sample load_sample(const Case& input, GeometryCache* cache) {
  const Geometry& geometry = input.geometry;
  Sample sample = geometry.is_image()          ? read_image(input, cache)
                  : input.particles.is_given() ? from_particles(input, cache)
                                               : input.at_key("geometry.generate", [&] { return generate(input); });
  if (!geometry.padding.adds_nothing()) input.at_key("geometry.pad", [&] { pad(sample, geometry.padding); });
  sample.grey = read_grey_phases(input, sample, cache);
  return sample;
}

PreparedSample prepare(Sample sample, const Case& input) {
  PoreSpace pores(std::move(sample.mask), input.boundaries, input.ordering, std::move(sample.grey));
  const std::size_t voxels = voxel_count(pores.mask().size()) - (sample.outside ? sample.outside->fluid_count() : 0);
  SampleFacts facts =
      survey(std::move(sample.name), pores, sample.placement.voxel_size_m, input.permeability.axes, voxels);
  if (const std::optional<Axis> axis = input.geometry.plug.axis) {
    facts.plug_area_m2 = facts.m2(static_cast<double>(voxels) / facts.size[*axis]);
  }
  describe_grey_phases(input, pores, voxels, facts);
  facts.notes.insert(facts.notes.begin(), sample.notes.begin(), sample.notes.end());
  PreparedSample prepared{std::move(pores), sample.placement, std::move(facts), {}, sample.outside, voxels};
  if (sample.first_hit && input.walls == WallModel::exact) {
    prepared.cut_links = [first_hit = std::move(sample.first_hit), periodic = periodic_axes(input.boundaries)](
                             const Cells& cells) { return cut_links(cells, periodic, first_hit); };
  }
  return prepared;
}

std::shared_ptr<const PreparedSample> prepared_sample(const Case& input, GeometryCache* cache,
                                                      const std::function<void()>& on_read) {
  const std::string key =
      cache_key(input, {"geometry", "permeability.axes", "permeability.boundaries", "solver.ordering"}) +
      (input.walls == WallModel::exact ? "exact" : "voxels");
  return GeometryCache::keep(cache, key, [&] {
    Sample sample = load_sample(input, cache);
    on_read();
    return prepare(std::move(sample), input);
  });
}

}  // namespace pumice
