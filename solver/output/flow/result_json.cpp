// result.json: a flow run's numbers, for scripts.
#include "solver/output/flow/result_json.hpp"

#include "solver/output/json.hpp"
#include "solver/output/tracer/result_json.hpp"

namespace pumice {
namespace {

Json list(const Vector3& vector) { return {vector[kX], vector[kY], vector[kZ]}; }

void add_facts(Json& json, const FlowFacts& flow) {
  json["geometry"] = {{"name", flow.name}, {"size", flow.size}, {"spacing", flow.spacing_m}};
  const SimilarityScales& scales = flow.scales;
  json["reynolds"] = {{"mean", scales.mean_speed_m_s ? Json(scales.reynolds(*scales.mean_speed_m_s)) : Json()},
                      {"peak", scales.reynolds(scales.peak_speed_m_s)},
                      {"length", scales.length_m}};
  if (const auto& period_s = flow.plan.period_s) {
    json["period"] = *period_s;
    json["womersley"] = scales.womersley(*period_s);
  }
  for (const auto& [name, section, condition, extension_m] : flow.openings) {
    json["openings"][name] = {{"area", section.area_m2},
                              {"diameter", section.diameter_m()},
                              {"centre", list(section.centre_m)},
                              {"normal", list(section.normal)},
                              {"extension", extension_m}};
  }
}

void add_sample(Json& json, const FlowFacts& flow, const FlowSample& sample) {
  for (std::size_t i = 0; i < sample.openings.size(); ++i) {
    Json& opening = json["openings"][flow.openings.at(i).name];
    opening["flow"] = sample.openings[i].flow_m3_s;
    opening["pressure"] = sample.openings[i].pressure_pa;
  }
  for (std::size_t i = 0; i < sample.probes.size(); ++i) {
    json["probes"][flow.probes.at(i)] = {{"velocity", list(sample.probes[i].velocity_m_s)},
                                         {"pressure", sample.probes[i].pressure_pa}};
  }
  for (std::size_t i = 0; i < sample.wall_forces_n.size(); ++i) {
    json["forces"][flow.walls.at(i)] = list(sample.wall_forces_n[i]);
  }
  json["kinetic_energy"] = sample.kinetic_energy_j;
  json["dissipation"] = sample.dissipation_w;
  json["peak_speed"] = sample.peak_speed_m_s;
}

void add_result(Json& json, const FlowRecord& run) {
  const FlowResult& result = run.result;
  json["mflups"] = run.mflups();
  json["lattice"] = {{"relaxation_time", result.relaxation_time},
                     {"peak_speed", result.peak_lattice_speed},
                     {"density_variation", result.density_variation},
                     {"shortenings", result.shortenings}};
  json["reported"] = run.reports_means ? "means" : "last";
  add_sample(json, run.flow, run.reported());
  for (std::size_t i = 0; i < run.ranges.size(); ++i) {
    const auto& [flow, pressure] = run.ranges[i];
    json["openings"][run.flow.openings.at(i).name].update({{"min_flow", flow.least},
                                                           {"max_flow", flow.most},
                                                           {"min_pressure", pressure.least},
                                                           {"max_pressure", pressure.most}});
  }
  if (const auto& stress = run.shear_stress) {
    json["wall_shear_stress"] = {{"mean", stress->mean_pa}, {"max", stress->max_pa}, {"area", stress->area_m2}};
  }
  if (const auto& means = result.means) {
    json["means"] = {{"from", means->from_s}, {"to", means->to_s}};
    add_sample(json["means"], run.flow, means->sample);
    add_sample(json["last"], run.flow, result.last);
  }
}

}  // namespace

std::string result_json(const FlowRecord& run) {
  const FlowProgress& progress = run.result.progress;
  Json json = result_header("flow", run.status, run, run.result.peak_device_bytes);
  if (run.status == Status::unstable) json["message"] = run.failure;
  json["fluid_cells"] = run.flow.cells;
  json["steps"] = progress.steps;
  json["time"] = progress.time_s;
  json["time_step"] = progress.time_step_s;
  if (run.flow.plan.period_s) json["cycles"] = progress.cycles;
  json["change"] = or_null(progress.change);
  add_facts(json, run.flow);
  if (run.status != Status::unstable) add_result(json, run);
  json["files"] = run.files;
  add_tracers(json, run.tracers);
  json["notes"] = run.notes;
  return result_text(std::move(json));
}

}  // namespace pumice
