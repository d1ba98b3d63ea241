// The sheets of a bed, for a person to read.
#include <fmt/format.h>

#include <cmath>

#include "solver/output/bed/record.hpp"
#include "solver/output/sheet.hpp"

namespace pumice {
namespace {

Sheet curve_table(const BedRecord& run) {
  Sheet table;
  table.table({"U, m/s", {"Reynolds", "Gradient, Pa/m", "Ergun, Pa/m", "Lattice drag taken off", "Steps", "State"}},
              Sheet::Layout::numbers);
  for (const BedPoint& point : run.points) {
    table.row(
        {rounded(point.velocity_m_s, 4),
         {rounded(run.reynolds(point), 4), rounded(point.gradient_pa_m, 4),
          rounded(run.fluid.gradient_pa_m(run.bed.ergun_law(), point.velocity_m_s), 4),
          percent(point.lattice_drag_pa_m / point.gradient_pa_m, 2), std::to_string(point.steps), state_text(point)}});
  }
  return table;
}

std::string law_text(const DarcyForchheimer& law) {
  return fmt::format("k = {:.4g} m2, beta = {:.4g} /m", law.permeability_m2, law.inertial_per_m);
}

}  // namespace

double BedRecord::misfit(const DarcyForchheimer& law) const {
  double most = 0;
  for (const BedPoint& point : points) {
    most = std::max(most, std::abs(fluid.gradient_pa_m(law, point.velocity_m_s) / point.gradient_pa_m - 1));
  }
  return most;
}

std::string state_text(const BedPoint& point) {
  std::string text =
      point.state == BedState::not_converged ? status_text(Status::not_converged) : state_name(point.state);
  if (point.half_width_pa_m) text += ", ± " + percent(*point.half_width_pa_m / point.gradient_pa_m, 2);
  return text;
}

Sheet bed_lines(const BedFacts& bed) {
  const auto [metres, unit] = length_unit(bed.diameter_m);
  std::string shape = fmt::format("periodic, with flow along {}", axis_name(bed.axis));
  if (bed.tube) {
    shape =
        fmt::format("in a tube of {:.4g} {} along {}, measured from {:.4g} to {:.4g} {}", bed.tube->diameter_m / metres,
                    unit, axis_name(bed.axis), bed.span_m[0] / metres, bed.span_m[1] / metres, unit);
  }
  return Sheet()
      .line("Particles", fmt::format("{} from {}, with a Sauter diameter of {:.4g} {} or {:.3g} cells", bed.particles,
                                     bed.name, bed.diameter_m / metres, unit, bed.diameter_m / bed.spacing_m))
      .line("Bed", shape)
      .line("Box", describe_box(bed.size, bed.spacing_m))
      .line("Porosity", fmt::format("{}, in {} cells", percent(bed.porosity, 4), bed.cells));
}

Sheet result_tables(const BedRecord& run) {
  if (run.points.empty()) return {};
  Sheet sheet = curve_table(run);
  sheet.remark("\nGradient = viscosity U / k + beta density U^2, for the superficial velocity U:");
  if (run.fit) sheet.line("Fit", law_text(*run.fit) + ", within " + percent(run.misfit(*run.fit), 2));
  sheet.line("Ergun", law_text(run.bed.ergun_law()));
  return sheet.line("Slowest", fmt::format("k = {:.4g} m2 with beta = 0, and by Kozeny-Carman {:.4g} m2",
                                           run.apparent_permeability_m2(run.points.front()),
                                           run.bed.kozeny_carman_law().permeability_m2));
}

std::string summary(const BedRecord& run) {
  return bed_lines(run.bed).add(result_tables(run)).notes(run.bed.notes).add(tracer_tables(run.tracers)).text() + '\n' +
         closing_lines(run, run.status, 0).text();
}

}  // namespace pumice
