// The sheets of a bed, for a person to read.
#include <fmt/format.h>

#include <cmath>

#include "solver/output/bed/record.hpp"
#include "solver/output/sheet.hpp"

namespace pumice {
namespace {

std::string curve_table(const BedRecord& run) {
  constexpr const char* kRow = "{:>12}{:>11}{:>15}{:>13}{:>14}{:>10}  {}\n";
  std::string table = fmt::format(kRow, "Velocity", "Reynolds", "Gradient", "Ergun", "Lattice drag", "Steps", "") +
                      fmt::format(kRow, "m/s", "", "Pa/m", "Pa/m", "taken off", "", "");
  for (const BedPoint& point : run.points) {
    std::string state = point.state == BedState::not_converged ? "NOT CONVERGED" : state_name(point.state);
    if (point.half_width_pa_m) state += ", ± " + percent(*point.half_width_pa_m / point.gradient_pa_m, 2);
    table += fmt::format(kRow, rounded(point.velocity_m_s, 4), rounded(run.reynolds(point), 4),
                         rounded(point.gradient_pa_m, 4),
                         rounded(run.fluid.gradient_pa_m(run.bed.ergun_law(), point.velocity_m_s), 4),
                         percent(point.lattice_drag_pa_m / point.gradient_pa_m, 2), point.steps, state);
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

std::string bed_lines(const BedFacts& bed) {
  const auto [metres, unit] = length_unit(bed.diameter_m);
  std::string shape = fmt::format("periodic, with flow along {}", axis_name(bed.axis));
  if (bed.tube) {
    shape =
        fmt::format("in a tube of {:.4g} {} along {}, measured from {:.4g} to {:.4g} {}", bed.tube->diameter_m / metres,
                    unit, axis_name(bed.axis), bed.span_m[0] / metres, bed.span_m[1] / metres, unit);
  }
  return labelled("Particles",
                  fmt::format("{} from {}, with a Sauter diameter of {:.4g} {} or {:.3g} cells", bed.particles,
                              bed.name, bed.diameter_m / metres, unit, bed.diameter_m / bed.spacing_m)) +
         labelled("Bed", shape) + labelled("Box", describe_box(bed.size, bed.spacing_m)) +
         labelled("Porosity", fmt::format("{}, in {} cells", percent(bed.porosity, 4), bed.cells));
}

std::string summary(const BedRecord& run) {
  std::string text = bed_lines(run.bed) + '\n' + curve_table(run) +
                     "\nGradient = viscosity U / k + beta density U^2, for the superficial velocity U:\n";
  if (run.fit) text += labelled("Fit", law_text(*run.fit) + ", within " + percent(run.misfit(*run.fit), 2));
  const BedPoint& slowest = run.points.front();
  return text + labelled("Ergun", law_text(run.bed.ergun_law())) +
         labelled("Slowest",
                  fmt::format("k = {:.4g} m2 with beta = 0, and by Kozeny-Carman {:.4g} m2",
                              run.apparent_permeability_m2(slowest), run.bed.kozeny_carman_law().permeability_m2)) +
         note_lines(run.bed.notes) + '\n' + closing_lines(run, run.status, 0);
}

}  // namespace pumice
