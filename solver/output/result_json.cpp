// result.json: a run's numbers, for scripts.
#include "solver/output/result_json.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace pumice {
namespace {

using Json = nlohmann::ordered_json;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

// Removes nulls and numbers that are not finite, arrays that hold any, and objects that end up empty. Returns whether
// the value itself is known.
bool drop_unknown(Json& value) {
  if (value.is_array()) return std::ranges::all_of(value.get_ref<Json::array_t&>(), drop_unknown);
  if (!value.is_object()) return !value.is_null() && (!value.is_number_float() || std::isfinite(value.get<double>()));
  Json known = Json::object();
  for (const auto& item : value.items()) {
    if (drop_unknown(item.value())) known[item.key()] = std::move(item.value());
  }
  value = std::move(known);
  return !value.empty();
}

void add_sample(Json& json, const RunRecord& run) {
  const SampleFacts& sample = run.sample;
  json["sample"] = {{"name", sample.name},
                    {"size", sample.size},
                    {"voxel_size", sample.voxel_size_m},
                    {"boundaries", sample.boundaries == Boundaries::sealed ? "sealed" : "periodic"}};
  json["porosity"]["total"] = sample.porosity;
  for (const SampleFacts::Along& along : sample.axes) {
    json["porosity"]["connected"][axis_name(along.axis)] = along.connected_porosity;
    json["flow_paths"][axis_name(along.axis)] = along.paths;
    json["face_mismatch"][axis_name(along.axis)] = or_null(along.face_mismatch);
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

}  // namespace

std::string result_json(const RunRecord& run) {
  std::size_t fluid_cells = 0;
  std::int64_t steps = 0;
  for (const AxisResult& along : run.result.axes) {
    fluid_cells = std::max(fluid_cells, along.cells);
    steps += along.steps;
  }
  const auto [read, setup, solve, write, total] = run.seconds;
  Json json{{"format", 1},
            {"version", PUMICE_VERSION},
            {"study", "permeability"},
            {"status", run.converged() ? "converged" : "not_converged"},
            {"approximate", run.approximate()},
            {"backend", backend_name(run.device.backend)},
            {"device", run.device.name},
            {"fluid_cells", fluid_cells},
            {"steps", steps},
            {"seconds", {{"read", read}, {"setup", setup}, {"solve", solve}, {"write", write}, {"total", total}}}};
  const auto bytes = [](std::size_t count) { return count > 0 ? Json(count) : Json(); };
  json["memory"] = {{"peak_device_bytes", bytes(run.result.peak_device_bytes)},
                    {"peak_host_bytes", bytes(run.peak_host_bytes)}};
  add_sample(json, run);
  for (const AxisResult& along : run.result.axes) add_axis(json, run.sample, along);
  if (run.result.tensor) add_tensor(json["permeability"], run.sample, *run.result.tensor);
  for (const FieldFile& file : run.field_files) {
    json["fields"][axis_name(file.axis)].update(
        {{"file", file.name}, {"viscosity", run.viscosity_pa_s}, {"pressure_gradient", run.pressure_gradient_pa_m}});
  }
  json["notes"] = run.notes();
  drop_unknown(json);
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace pumice
