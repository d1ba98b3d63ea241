// The report of a permeability run.
#include "solver/output/permeability/report.hpp"

#include <fmt/core.h>

#include <limits>

#include "solver/output/permeability/sub_volumes.hpp"
#include "solver/output/permeability/summary.hpp"
#include "solver/output/report/slices.hpp"

namespace pumice {
namespace {

Scene scene_of(const PermeabilityRecord& run, const PoreSpace& pores) {
  return {.mask = &pores.mask(), .voxel_size_m = run.sample.voxel_size_m, .is_image = true, .grey = pores.grey()};
}

Headline permeability_headline(const PermeabilityRecord& run, const AxisResult& along) {
  Headline headline{fmt::format("Permeability along {}", axis_name(along.axis)),
                    rounded(run.sample.millidarcy(along.permeability_voxel2), 4), "mD"};
  std::vector<std::string>& details = headline.details;
  details.push_back(along.cells == 0 ? "no path leads through"
                                     : rounded(run.sample.m2(along.permeability_voxel2), 4) + " m²");
  if (!along.converged) details.emplace_back(status_text(Status::not_converged));
  if (run.approximate()) details.emplace_back("approximate");
  if (along.iteration_error) details.push_back("± " + percent(*along.iteration_error, 2) + " iteration error");
  if (along.resolution)
    details.push_back("± " + percent(along.resolution->wall_sensitivity, 2) + " if walls move ¼ voxel");
  return headline;
}

std::string permeability_definition(Boundaries boundaries) {
  return fmt::format(
      "Permeability is viscosity × superficial velocity / pressure gradient, in creeping flow. The superficial "
      "velocity is the mean over the whole box, solid included. {} The iteration error is the estimated distance from "
      "the converged answer on these voxels, and says nothing of how well they resolve the pores. 1 mD = {:.7g} m².",
      boundaries == Boundaries::sealed ? "The sides are sealed, and the two end faces are held at different pressures."
                                       : "The box is periodic along all axes.",
      kMillidarcyM2);
}

std::vector<Plot> convergence_plots(const PermeabilityRecord& run) {
  if (run.history.empty()) return {};
  Plot values{"Permeability", {"Steps"}, {"Permeability, mD"}};
  Plot errors{"Estimated iteration error", {"Steps"}, {"Error, %", true}};
  double most_steps = 0;
  bool has_errors = false;
  for (const Progress& progress : run.history) {
    if (values.series.empty() || values.series.back().colour != progress.axis) {
      for (Plot* plot : {&values, &errors})
        plot->series.push_back({.name = axis_name(progress.axis), .colour = progress.axis});
    }
    const auto steps = static_cast<double>(progress.steps);
    for (Plot* plot : {&values, &errors}) plot->series.back().x.push_back(steps);
    values.series.back().y.push_back(run.sample.millidarcy(progress.permeability_voxel2));
    errors.series.back().y.push_back(100 * progress.error.value_or(std::numeric_limits<double>::quiet_NaN()));
    most_steps = std::max(most_steps, steps);
    has_errors |= progress.error.has_value();
  }
  if (!has_errors) return {values};
  errors.series.push_back(level_line("tolerance", 0, most_steps, 100 * run.options.tolerance));
  return {values, errors};
}

ReportSection flow_section(const PermeabilityRecord& run) {
  ReportSection section{"Flow"};
  if (run.pictures.flow.empty()) {
    if (!run.history.empty()) section.sheet.remark("The flow is shown if output.fields asks for a field.");
    return section;
  }
  section.sheet.remark(fmt::format("For a viscosity of {:g} Pa s and a pressure gradient of {:g} Pa/m.",
                                   run.viscosity_pa_s, run.pressure_gradient_pa_m));
  // With several axes, the speeds stand side by side above the pressures.
  for (const std::size_t first : {0, 1}) {
    for (std::size_t i = first; i < run.pictures.flow.size(); i += 2) section.pictures.push_back(run.pictures.flow[i]);
  }
  return section;
}

}  // namespace

void add_pictures(PermeabilityRecord& run, const PoreSpace& pores) {
  run.pictures.geometry = geometry_pictures(scene_of(run, pores));
}

void add_pictures(PermeabilityRecord& run, const PoreSpace& pores, Axis axis, const Cells& cells,
                  const FlowField& flow) {
  const double pressure_scale = run.pressure_gradient_pa_m * run.sample.voxel_size_m;
  const double speed_scale = pressure_scale * run.sample.voxel_size_m / run.viscosity_pa_s;
  const auto at = [&](CellIndex cell) {
    const auto in_si = [&](const auto& values) {
      const auto& [u, pressure] = values[cell];
      return SpeedAndPressure{speed_scale * length({{u[kX], u[kY], u[kZ]}}), pressure_scale * pressure};
    };
    return std::visit(in_si, flow);
  };
  std::ranges::move(
      flow_pictures(scene_of(run, pores), cells, at, axis, fmt::format(", flow along {}", axis_name(axis))),
      std::back_inserter(run.pictures.flow));
}

Report report_of(const PermeabilityRecord& run) {
  Report report = report_of_run("Permeability", std::filesystem::path(run.sample.name).filename(), run, run.status(),
                                run.result.peak_device_bytes);
  for (const AxisResult& along : run.result.axes) report.headlines.push_back(permeability_headline(run, along));
  Headline& porosity = report.headlines.emplace_back(Headline{"Porosity", rounded(100 * run.sample.porosity, 4), "%"});
  for (const SampleFacts::Along& along : run.sample.axes) {
    porosity.details.push_back(
        fmt::format("{} connected along {}", percent(along.connected_porosity, 4), axis_name(along.axis)));
  }
  report.definition = permeability_definition(run.sample.boundaries);
  report.notes = run.notes();
  report.sections = {
      {"Sample", sample_lines(run), run.pictures.geometry},
      flow_section(run),
      {"Results", result_tables(run).add(resolution_table(run))},
      {.title = "Convergence", .plots = convergence_plots(run)},
      {.title = "Is the sample large enough?", .sheet = sub_volume_table(run), .plots = sub_volume_plots(run)}};
  add_to_report(report, run.tracers);
  return report;
}

}  // namespace pumice
