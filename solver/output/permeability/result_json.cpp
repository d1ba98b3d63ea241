// result.json: a permeability run's numbers, for scripts.
#include "solver/output/permeability/result_json.hpp"

#include <algorithm>

#include "solver/output/json.hpp"
#include "solver/output/tracer/result_json.hpp"

namespace pumice {
namespace {

void add_sample(Json& json, const PermeabilityRecord& run) {
  const SampleFacts& sample = run.sample;
  json["sample"] = {{"name", sample.name},
                    {"size", sample.size},
                    {"voxel_size", sample.voxel_size_m},
                    {"boundaries", sample.boundaries == Boundaries::sealed ? "sealed" : "periodic"}};
  if (sample.plug_area_m2) json["sample"]["plug_area"] = *sample.plug_area_m2;
  json["porosity"]["total"] = sample.porosity;
  for (const SampleFacts::Along& along : sample.axes) {
    json["porosity"]["connected"][axis_name(along.axis)] = along.connected_porosity;
    json["flow_paths"][axis_name(along.axis)] = along.paths;
    json["face_mismatch"][axis_name(along.axis)] = or_null(along.face_mismatch);
  }
  for (const SampleFacts::Grey& grey : sample.grey) {
    json["grey"][std::to_string(grey.label)] = {
        {"volume_share", grey.volume_share}, {"porosity", grey.porosity}, {"permeability_m2", grey.permeability_m2}};
  }
  json["specific_surface"] = run.specific_surface_per_m();
}

void add_axis(Json& json, const SampleFacts& sample, const AxisResult& along) {
  const char* axis = axis_name(along.axis);
  json["permeability"][axis] = {{"m2", sample.m2(along.permeability_voxel2)},
                                {"mD", sample.millidarcy(along.permeability_voxel2)},
                                {"voxel2", along.permeability_voxel2},
                                {"iteration_error", or_null(along.iteration_error)},
                                {"steps", along.steps},
                                {"converged", along.converged},
                                {"fluid_cells", along.cells},
                                {"precision", along.cells > 0 ? Json(precision_name(along.precision)) : Json()},
                                {"relaxation_time", or_null(along.relaxation_time)}};
  json["hydraulic_tortuosity"][axis] = or_null(along.hydraulic_tortuosity);
  if (const auto& resolution = along.resolution) {
    const auto [p10, p50, p90] = resolution->throat_width;
    json["resolution"][axis] = {{"throat_width_voxels", {{"p10", p10}, {"p50", p50}, {"p90", p90}}},
                                {"wall_sensitivity", resolution->wall_sensitivity}};
  }
  if (const auto& diffusion = along.diffusion) {
    json["formation_factor"][axis] = diffusion->formation_factor;
    json["relative_diffusivity"][axis] = diffusion->relative_diffusivity;
    json["tortuosity_factor"][axis] = diffusion->tortuosity_factor;
    json["diffusion"][axis] = {{"iteration_error", diffusion->iteration_error}, {"iterations", diffusion->iterations}};
  }
  if (const auto& errors = along.field_errors) {
    json["fields"][axis] = {
        {"velocity_error", errors->velocity}, {"pressure_error", errors->pressure}, {"flux_error", errors->flux}};
  }
}

void add_tensor(Json& permeability, const SampleFacts& sample, const PermeabilityTensor& tensor) {
  for (const Axis i : kAxes) {
    for (const Axis j : kAxes) permeability["tensor_m2"][i][j] = sample.m2(tensor.voxel2[i][j]);
    permeability["principal_m2"][i] = sample.m2(tensor.principal_voxel2[i]);
  }
  permeability["principal_axes"] = tensor.principal_axes;
}

// Calls add(place, property, scale) for the porosity and for each permeability.
template <class Add>
void for_each_property(Json& json, const SampleFacts& sample, const Add& add) {
  add(json["porosity"], 0, 1.0);
  for (std::size_t i = 0; i < sample.axes.size(); ++i) {
    add(json["permeability"][axis_name(sample.axes[i].axis)], i + 1, sample.m2(1));
  }
}

Json series_json(const SampleFacts& sample, const SubVolumeSeries& series) {
  Json json{{"scatter_limit", series.scatter}};
  for (const SubVolumeSize& size : series.sizes) {
    Json entry{{"edge_voxels", size.blocks.edge}, {"count", size.each.size()}, {"overlap", size.blocks.overlap}};
    for_each_property(entry, sample, [&](Json& place, std::size_t property, double scale) {
      const Spread& spread = size.spreads[property];
      place = {{"mean", scale * spread.mean},
               {"sd", scale * spread.deviation},
               {"min", scale * spread.least},
               {"max", scale * spread.most},
               {"scatter", spread.scatter()}};
    });
    json["sizes"].push_back(std::move(entry));
  }
  for_each_property(json["representative_edge_voxels"], sample, [&](Json& place, std::size_t property, double) {
    if (const auto first = series.representative[property]) place = series.sizes[*first].blocks.edge;
  });
  return json;
}

}  // namespace

std::string result_json(const PermeabilityRecord& run) {
  std::size_t fluid_cells = 0;
  std::int64_t steps = 0;
  for (const AxisResult& along : run.result.axes) {
    fluid_cells = std::max(fluid_cells, along.cells);
    steps += along.steps;
  }
  Json json = result_header("permeability", run.status(), run, run.result.peak_device_bytes);
  json["approximate"] = run.approximate();
  json["fluid_cells"] = fluid_cells;
  json["steps"] = steps;
  add_sample(json, run);
  for (const AxisResult& along : run.result.axes) add_axis(json, run.sample, along);
  if (run.result.tensor) add_tensor(json["permeability"], run.sample, *run.result.tensor);
  for (const FieldFile& file : run.field_files) {
    json["fields"][axis_name(file.axis)].update(
        {{"file", file.name}, {"viscosity", run.viscosity_pa_s}, {"pressure_gradient", run.pressure_gradient_pa_m}});
  }
  if (!run.series.sizes.empty()) json["sub_volumes"] = series_json(run.sample, run.series);
  add_tracers(json, run.tracers);
  json["notes"] = run.notes();
  return result_text(std::move(json));
}

}  // namespace pumice
