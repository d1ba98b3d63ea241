// The sheets that a person reads before and after a flow run.
#include "solver/output/flow/summary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "platform/si.hpp"

namespace pumice {
namespace {

// Without the sign of a negative number that rounds to 0.
std::string fixed(double value, int decimals) {
  return fmt::format("{:.{}f}", std::abs(value) < 0.5 * std::pow(10, -decimals) ? 0 : value, decimals);
}

Sheet::Row numbers(std::string label, const std::vector<double>& values) {
  return {std::move(label), entries_of(values, [](double value) { return rounded(value, 4); })};
}

Sheet scale_lines(const FlowFacts& flow) {
  const SimilarityScales& scales = flow.scales;
  const auto reynolds = [&](double speed_m_s) { return rounded(scales.reynolds(speed_m_s), 3); };
  std::string text = reynolds(scales.mean_speed_m_s.value_or(scales.peak_speed_m_s));
  if (scales.mean_speed_m_s && flow.plan.period_s)
    text += " on average and " + reynolds(scales.peak_speed_m_s) + " at most";
  text += fmt::format(", for {:.3g} {} and {}", scales.length_m / flow.unit.metres, flow.unit.name,
                      scales.mean_speed_m_s ? "the main inflow's mean speed" : "the expected peak speed");
  Sheet lines;
  lines.line("Reynolds number", text);
  if (const auto& period_s = flow.plan.period_s) {
    lines.line("Womersley number",
               fmt::format("{}, for a period of {:.4g} s", rounded(scales.womersley(*period_s), 3), *period_s));
  }
  return lines;
}

Sheet run_lines(const FlowRecord& run) {
  const FlowProgress& progress = run.result.progress;
  std::string text =
      fmt::format("{:.4g} s in {} steps, at {} MFLUPS", progress.time_s, progress.steps, rounded(run.mflups(), 3));
  Sheet lines;
  lines.line("Simulated", text);
  lines.line("Time step",
             fmt::format("{:.3g} s; relaxation time {:.4f}, peak lattice speed {:.3f}, density varies by {}",
                         progress.time_step_s, run.result.relaxation_time, run.result.peak_lattice_speed,
                         percent(run.result.density_variation, 2)));
  if (run.flow.plan.period_s) {
    text = std::to_string(progress.cycles);
    if (progress.change) text += "; the last changed the velocity by " + percent(*progress.change, 2);
    lines.line("Cycles", text);
  } else if (progress.change && run.status != Status::finished) {
    lines.line("From steady", percent(*progress.change, 2));
  }
  if (!run.reports_means) return lines.line("Figures below", "at the end");
  const FlowMeans& means = run.result.means.value();
  return lines.line("Figures below", fmt::format("means from {:.4g} s to {:.4g} s", means.from_s, means.to_s));
}

Sheet opening_rows(const FlowRecord& run) {
  const auto& openings = run.reported().openings;
  if (openings.empty()) return {};
  const auto at = [](std::string label, double flow_m3_s, double pressure_pa) {
    return numbers(std::move(label), {flow_m3_s * 1e6, pressure_pa, pressure_pa / kMmHg});
  };
  Sheet rows;
  rows.table({"Openings", {"Inflow, mL/s", "Pressure, Pa", "mmHg"}});
  double net_m3_s = 0;
  for (std::size_t i = 0; i < openings.size(); ++i) {
    rows.row(at("  " + run.flow.openings.at(i).name, openings[i].flow_m3_s, openings[i].pressure_pa));
    net_m3_s += openings[i].flow_m3_s;
    if (run.ranges.empty()) continue;
    const auto& [flow, pressure] = run.ranges.at(i);
    rows.row(at("    least", flow.least, pressure.least)).row(at("    most", flow.most, pressure.most));
  }
  return rows.row({"  Sum", {rounded(net_m3_s * 1e6, 2)}});
}

Sheet probe_rows(const FlowRecord& run) {
  Sheet rows;
  rows.table({"Probes", {"x, m/s", "y, m/s", "z, m/s", "Pressure, Pa"}});
  for (std::size_t i = 0; const auto& [u, pressure_pa] : run.reported().probes) {
    rows.row(numbers("  " + run.flow.probes.at(i++), {u[kX], u[kY], u[kZ], pressure_pa}));
  }
  return run.flow.probes.empty() ? Sheet() : rows;
}

Sheet force_rows(const FlowRecord& run) {
  Sheet rows;
  rows.table({"Force on walls, N", {"x", "y", "z"}});
  for (std::size_t i = 0; const Vector3& force : run.reported().wall_forces_n) {
    rows.row(numbers("  " + run.flow.walls.at(i++), {force[kX], force[kY], force[kZ]}));
  }
  return run.flow.walls.empty() ? Sheet() : rows;
}

}  // namespace

std::array<std::string, 3> centre_in(const PositionUnit& unit, const Opening& opening) {
  const int decimals = std::max(0, 2 - static_cast<int>(std::floor(std::log10(opening.diameter_m() / unit.metres))));
  std::array<std::string, 3> centre;
  for (const Axis axis : kAxes) centre[axis] = fixed(opening.centre_m[axis] / unit.metres, decimals);
  return centre;
}

Sheet lattice_lines(const FlowFacts& flow) {
  const double volume_ml = static_cast<double>(flow.cells) * std::pow(flow.spacing_m, 3) * 1e6;
  return Sheet()
      .line("Lattice", describe_box(flow.size, flow.spacing_m))
      .line("Fluid cells", fmt::format("{}, or {} mL", flow.cells, rounded(volume_ml, 4)));
}

Sheet opening_table(std::span<const OpeningFacts> openings, const PositionUnit& unit, double spacing_m) {
  if (openings.empty()) return Sheet().line("Openings", "none");
  Sheet table;
  table.table({"Opening", {"Centre, " + unit.name, "Diameter", "Cells across", "Outward normal", "Condition"}},
              Sheet::Layout::words);
  for (const auto& [name, section, condition, extension_m] : openings) {
    const Vector3& normal = section.normal;
    table.row(
        {name,
         {fmt::format("{}", fmt::join(centre_in(unit, section), ", ")), rounded(section.diameter_m() / unit.metres, 3),
          fixed(section.diameter_m() / spacing_m, 1),
          fmt::format("{}, {}, {}", fixed(normal[kX], 2), fixed(normal[kY], 2), fixed(normal[kZ], 2)),
          extension_m > 0 ? fmt::format("{}; extended by {:.3g} {}", condition, extension_m / unit.metres, unit.name)
                          : condition}});
  }
  return table;
}

Sheet plan_lines(const FlowFacts& flow) {
  const FlowPlan& plan = flow.plan;
  Sheet lines = scale_lines(flow);
  lines.line("Time step", fmt::format("{:.3g} s, for an expected peak speed of {:.3g} m/s", plan.time_step_s,
                                      plan.expected_peak_speed_m_s));
  lines.line("Relaxation time", fmt::format("{:.4f}", plan.relaxation_time));
  if (plan.period_s) lines.line("Steps a cycle", fmt::format("{:.0f}", *plan.period_s / plan.time_step_s));
  return lines;
}

Sheet flow_lines(const FlowFacts& flow) {
  return Sheet().line("Geometry", flow.name).add(lattice_lines(flow)).add(scale_lines(flow));
}

Sheet result_tables(const FlowRecord& run) {
  Sheet sheet = run_lines(run).add(opening_rows(run)).add(probe_rows(run)).add(force_rows(run));
  if (const auto& stress = run.shear_stress) {
    sheet.line(
        run.reports_means ? "TAWSS" : "Wall shear stress",
        fmt::format("{} Pa over the area, and {} Pa at most", rounded(stress->mean_pa, 4), rounded(stress->max_pa, 4)));
  }
  return sheet.line("Peak speed", rounded(run.reported().peak_speed_m_s, 4) + " m/s");
}

std::string summary(const FlowRecord& run) {
  return flow_lines(run.flow).add(result_tables(run)).notes(run.notes).add(tracer_tables(run.tracers)).text() + '\n' +
         closing_lines(run, run.status, run.result.peak_device_bytes).text();
}

}  // namespace pumice
