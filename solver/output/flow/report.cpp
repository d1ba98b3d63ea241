// The report of a flow run.
#include "solver/output/flow/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "platform/si.hpp"
#include "solver/output/flow/summary.hpp"
#include "solver/output/flow/wall.hpp"
#include "solver/output/report/slices.hpp"
#include "solver/output/report/surface_picture.hpp"

namespace pumice {
namespace {

constexpr double kVesselShareOfBox = 0.2;
constexpr std::size_t kMostCurves = 7;  // as many as a plot has colours

const char* stress_name(const FlowRecord& run) { return run.reports_means ? "TAWSS" : "Wall shear stress"; }

std::vector<Headline> opening_headlines(const FlowRecord& run) {
  const auto& openings = run.reported().openings;
  if (openings.size() < 2) return {};
  const auto [outlet, inlet] = std::ranges::minmax_element(openings, {}, &FlowSample::AtOpening::flow_m3_s);
  const auto name = [&](auto opening) { return run.flow.openings.at(opening - openings.begin()).name; };
  const double drop_pa = inlet->pressure_pa - outlet->pressure_pa;
  return {{"Pressure drop",
           rounded(drop_pa, 4),
           "Pa",
           {rounded(drop_pa / kMmHg, 4) + " mmHg", fmt::format("from {} to {}", name(inlet), name(outlet))}},
          {"Inflow", rounded(inlet->flow_m3_s * 1e6, 4), "mL/s", {"through " + name(inlet)}}};
}

std::vector<Headline> flow_headlines(const FlowRecord& run) {
  std::vector<Headline> headlines = opening_headlines(run);
  if (const auto& stress = run.shear_stress) {
    headlines.push_back({stress_name(run),
                         rounded(stress->mean_pa, 4),
                         "Pa",
                         {"the mean by area", rounded(stress->max_pa, 4) + " Pa at most"}});
  }
  headlines.push_back({"Peak speed", rounded(run.reported().peak_speed_m_s, 4), "m/s"});
  if (const auto& change = run.result.progress.change; change && run.status != Status::finished) {
    headlines.push_back({run.flow.plan.period_s ? "Last cycle's change" : "From steady",
                         rounded(100 * *change, 2),
                         "%",
                         {"of the velocity"}});
  }
  return headlines;
}

std::string flow_definition(const FlowRecord& run) {
  std::string text =
      run.reports_means ? "These are means over time, but for the peak speed. " : "These hold at the end. ";
  if (!run.flow.openings.empty()) {
    text += "An opening's pressure is the mean over its area, before any extension, and flow is positive inwards. ";
  }
  if (run.shear_stress && run.reports_means)
    text += "TAWSS is the mean over time of the wall shear stress's magnitude. ";
  return text + "The error that the spacing causes is not estimated: run again with a smaller one to see it.";
}

template <class Value>
PlotSeries over_time(const FlowRecord& run, std::string name, const Value& value) {
  PlotSeries series{std::move(name)};
  for (const FlowMoment& moment : run.history) {
    series.x.push_back(moment.sample.time_s);
    series.y.push_back(value(moment));
  }
  return series;
}

std::vector<Plot> measured_plots(const FlowRecord& run) {
  std::vector<Plot> plots;
  const auto add = [&](const std::string& title, const char* label, const std::vector<std::string>& names,
                       const auto& value) {
    if (names.empty() || run.history.size() < 2) return;
    const std::string some = names.size() > kMostCurves ? fmt::format(": the first {}", kMostCurves) : "";
    Plot& plot = plots.emplace_back(Plot{title + some, {"Time, s"}, {label}});
    for (std::size_t i = 0; i < std::min(names.size(), kMostCurves); ++i) {
      plot.series.push_back(over_time(run, names[i], [&](const FlowMoment& now) { return value(now.sample, i); }));
    }
  };
  std::vector<std::string> openings(run.flow.openings.size());
  std::ranges::transform(run.flow.openings, openings.begin(), &OpeningFacts::name);
  using At = const FlowSample&;
  add("Flow at the openings", "Inflow, mL/s", openings, [](At at, auto i) { return at.openings[i].flow_m3_s * 1e6; });
  add("Pressure at the openings", "Pressure, Pa", openings, [](At at, auto i) { return at.openings[i].pressure_pa; });
  add("Speed at the probes", "Speed, m/s", run.flow.probes,
      [](At at, auto i) { return length(at.probes[i].velocity_m_s); });
  add("Force on the walls", "Magnitude, N", run.flow.walls, [](At at, auto i) { return length(at.wall_forces_n[i]); });
  return plots;
}

std::vector<Plot> settling_plots(const FlowRecord& run) {
  if (run.history.size() < 2) return {};
  const auto energy = [](const FlowMoment& now) { return now.sample.kinetic_energy_j; };
  const auto change = [](const FlowMoment& now) {
    return 100 * now.progress.change.value_or(std::numeric_limits<double>::quiet_NaN());
  };
  std::vector<Plot> plots{{"Kinetic energy", {"Time, s"}, {"Energy, J"}, {over_time(run, "", energy)}}};
  if (run.history.back().progress.change) {
    plots.push_back({run.flow.plan.period_s ? "Change from cycle to cycle" : "Estimated distance from steady",
                     {"Time, s"},
                     {"Share of the velocity, %", true},
                     {over_time(run, "", change)}});
  }
  return plots;
}

}  // namespace

void add_pictures(FlowRecord& run, const FlowRegion& region) {
  const double share =
      static_cast<double>(region.cells().total_count()) / static_cast<double>(voxel_count(region.mask.size()));
  const Scene scene{.mask = &region.mask,
                    .voxel_size_m = region.placement.voxel_size_m,
                    .seen_through = share < kVesselShareOfBox ? &region.cells() : nullptr};
  run.pictures.geometry = geometry_pictures(scene);
  if (run.status == Status::unstable) return;
  if (run.shear_stress) {
    std::vector<float> stresses_pa(region.surface.points.size());
    for (std::size_t point = 0; point < stresses_pa.size(); ++point)
      stresses_pa[point] = reported_stress_pa(run, point);
    run.pictures.flow =
        surface_pictures(region.surface, stresses_pa, stress_name(run), ColourScale::of_magnitudes("Pa", stresses_pa));
  }
  const FlowFrame& frame = run.reports_means ? run.result.means.value().frame : run.result.last_frame;
  if (team::all(frame.cells.empty())) return;
  std::ranges::move(flow_pictures(scene, region.cells(), flow_in(frame.cells), {},
                                  run.reports_means ? " of the mean flow" : " at the end"),
                    std::back_inserter(run.pictures.flow));
}

Report report_of(const FlowRecord& run) {
  const FlowFacts& flow = run.flow;
  Report report = report_of_run("Flow", flow.name, run, run.status, run.result.peak_device_bytes);
  report.failure = run.failure;
  report.notes = run.notes;
  if (run.status != Status::unstable) {
    report.headlines = flow_headlines(run);
    report.definition = flow_definition(run);
    report.sections = {{.title = "Flow", .pictures = run.pictures.flow}, {"Results", result_tables(run)}};
  }
  report.sections.push_back({.title = "Over time", .plots = measured_plots(run)});
  report.sections.push_back({.title = "Convergence", .plots = settling_plots(run)});
  add_to_report(report, run.tracers);
  report.sections.push_back({"Geometry", flow_lines(flow).add(opening_table(flow.openings, flow.unit, flow.spacing_m)),
                             run.pictures.geometry});
  return report;
}

}  // namespace pumice
