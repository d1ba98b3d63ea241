// A bed run's numbers for scripts and spreadsheets, and its plot.
#include <fmt/core.h>

#include "solver/output/bed/record.hpp"
#include "solver/output/csv_file.hpp"
#include "solver/output/json.hpp"
#include "solver/output/plot.hpp"
#include "solver/output/tracer/result_json.hpp"

namespace pumice {
namespace {

constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

Json law_json(const DarcyForchheimer& law) {
  return {{"permeability", law.permeability_m2}, {"inertial_coefficient", law.inertial_per_m}};
}

Json point_json(const BedRecord& run, std::size_t index) {
  const BedPoint& point = run.points[index];
  return {{"velocity", point.velocity_m_s},
          {"reynolds", run.reynolds(point)},
          {"state", state_name(point.state)},
          {"pressure_gradient", point.gradient_pa_m},
          {"confidence_half_width", or_null(point.half_width_pa_m)},
          {"lattice_drag", point.lattice_drag_pa_m},
          {"pressure_drop", or_null(point.drop_pa)},
          {"apparent_permeability", run.apparent_permeability_m2(point)},
          {"ergun", run.fluid.gradient_pa_m(run.bed.ergun_law(), point.velocity_m_s)},
          {"kozeny_carman", run.fluid.gradient_pa_m(run.bed.kozeny_carman_law(), point.velocity_m_s)},
          {"peak_speed", point.peak_speed_m_s},
          {"steps", point.steps},
          {"time", point.time_s},
          {"relaxation_time", point.relaxation_time},
          {"fields", index < run.field_files.size() ? Json(run.field_files[index]) : Json()}};
}

Plot resistance_plot(const BedRecord& run) {
  const double diameter_m = run.bed.diameter_m;
  const auto scale = [&](double velocity_m_s) {
    return diameter_m * diameter_m / (run.fluid.viscosity_pa_s * velocity_m_s);
  };
  PlotSeries computed{.name = "computed", .style = PlotStyle::markers};
  for (const BedPoint& point : run.points) {
    computed.x.push_back(run.reynolds(point));
    computed.y.push_back(point.gradient_pa_m * scale(point.velocity_m_s));
    computed.error.push_back(point.half_width_pa_m.value_or(0) * scale(point.velocity_m_s));
  }
  Plot plot{"Resistance of " + run.bed.name,
            {"Reynolds number", true},
            {"gradient × d² / (viscosity × U)", true},
            {computed}};
  const auto add_law = [&](const char* name, const DarcyForchheimer& law, PlotStyle style) {
    constexpr int kPieces = 64;
    PlotSeries& series = plot.series.emplace_back(PlotSeries{.name = name, .style = style});
    const double first_m_s = 0.8 * run.points.front().velocity_m_s;
    for (int k = 0; k <= kPieces; ++k) {
      const double velocity_m_s =
          first_m_s * std::pow(1.25 * run.points.back().velocity_m_s / first_m_s, 1.0 * k / kPieces);
      series.x.push_back(run.fluid.reynolds(velocity_m_s, diameter_m));
      series.y.push_back(run.fluid.gradient_pa_m(law, velocity_m_s) * scale(velocity_m_s));
    }
  };
  if (run.fit) add_law("Darcy-Forchheimer fit", *run.fit, PlotStyle::line);
  add_law("Ergun", run.bed.ergun_law(), PlotStyle::dashed);
  add_law("Kozeny-Carman", run.bed.kozeny_carman_law(), PlotStyle::dashed);
  return plot;
}

Plot radial_plot(const BedRecord& run) {
  Plot plot{"Radial profiles", {"radius / particle diameter"}, {"porosity, and velocity / U"}};
  std::vector<double> radii = run.ring_radii_m;
  for (double& radius : radii) radius /= run.bed.diameter_m;
  plot.series.push_back({"porosity", radii, run.ring_porosities, PlotStyle::dashed});
  for (const BedPoint& point : run.points) {
    if (&point != &run.points.front() && &point != &run.points.back()) continue;
    plot.series.push_back(
        {fmt::format("velocity at Re {:.3g}", run.reynolds(point)), radii, point.ring_velocities_m_s});
    for (double& velocity : plot.series.back().y) velocity /= point.velocity_m_s;
  }
  return plot;
}

}  // namespace

std::string result_json(const BedRecord& run) {
  const BedFacts& bed = run.bed;
  Json json = result_header("bed", run.status, run, 0);
  if (run.status == Status::unstable) json["message"] = run.failure;
  std::int64_t steps = 0;
  Json points = Json::array();
  for (const BedPoint& point : run.points) {
    steps += point.steps;
    points.push_back(point_json(run, points.size()));
  }
  json["fluid_cells"] = bed.cells;
  json["steps"] = steps;
  json["geometry"] = {{"name", bed.name}, {"size", bed.size}, {"spacing", bed.spacing_m}};
  json["porosity"] = {{"total", bed.porosity}};
  json["bed"] = {{"axis", axis_name(bed.axis)},
                 {"particles", bed.particles},
                 {"sauter_diameter", bed.diameter_m},
                 {"span", bed.span_m}};
  if (bed.tube) json["bed"]["tube_diameter"] = bed.tube->diameter_m;
  json["points"] = std::move(points);
  if (run.fit) {
    json["fit"] = law_json(*run.fit);
    json["fit"]["largest_misfit"] = run.misfit(*run.fit);
  }
  json["ergun"] = law_json(bed.ergun_law());
  json["kozeny_carman"] = {{"permeability", bed.kozeny_carman_law().permeability_m2}};
  add_tracers(json, run.tracers);
  json["notes"] = bed.notes;
  return result_text(std::move(json));
}

void write_curve(const std::filesystem::path& file, const BedRecord& run) {
  CsvFile csv(file, std::vector<std::string>{"velocity_m_s", "reynolds", "gradient_Pa_m", "half_width_Pa_m",
                                             "converged", "fit_Pa_m", "ergun_Pa_m", "kozeny_carman_Pa_m"});
  for (const BedPoint& point : run.points) {
    const auto by = [&](const DarcyForchheimer& law) { return run.fluid.gradient_pa_m(law, point.velocity_m_s); };
    csv.add_row(std::array{point.velocity_m_s, run.reynolds(point), point.gradient_pa_m,
                           point.half_width_pa_m.value_or(kUnknown), point.state == BedState::not_converged ? 0.0 : 1.0,
                           run.fit ? by(*run.fit) : kUnknown, by(run.bed.ergun_law()),
                           by(run.bed.kozeny_carman_law())});
  }
  csv.close();
}

void write_radial_profiles(const std::filesystem::path& file, const BedRecord& run) {
  std::vector<std::string> headings{"radius_m", "porosity"};
  for (std::size_t p = 1; p <= run.points.size(); ++p) headings.push_back(fmt::format("velocity_{}_m_s", p));
  CsvFile csv(file, headings);
  for (std::size_t ring = 0; ring < run.ring_radii_m.size(); ++ring) {
    std::vector<double> values{run.ring_radii_m[ring], run.ring_porosities[ring]};
    for (const BedPoint& point : run.points) values.push_back(point.ring_velocities_m_s[ring]);
    csv.add_row(values);
  }
  csv.close();
}

std::vector<Plot> curve_plots(const BedRecord& run) {
  if (run.points.empty()) return {};
  if (run.bed.tube) return {resistance_plot(run), radial_plot(run)};
  return {resistance_plot(run)};
}

std::string curve_svg(const BedRecord& run) { return plots_svg(curve_plots(run)); }

}  // namespace pumice
