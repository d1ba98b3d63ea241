// What a permeability run found out, and the sentences that qualify it.
#include "solver/output/permeability/record.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace pumice {

namespace {

const char* cure(const AxisResult& along, const SolverOptions& solver) {
  if (along.steps + 2 > solver.max_steps) {
    return solver.relaxation_time ? "Set `solver.relaxation_time` to `auto`, or raise `solver.max_steps`."
                                  : "Raise `solver.max_steps`.";
  }
  if (along.diffusion && !along.diffusion->converged)
    return "The formation factor falls short: raise `permeability.tolerance`.";
  if (along.precision == Precision::float64) return "Rounding holds it back: raise `permeability.tolerance`.";
  return "Rounding holds it back: raise `permeability.tolerance`, or `solver.precision` if memory and "
         "`solver.max_steps` allow.";
}

}  // namespace

bool PermeabilityRecord::converged() const { return std::ranges::all_of(result.axes, &AxisResult::converged); }

std::vector<std::string> PermeabilityRecord::notes() const {
  std::vector<std::string> notes = sample.notes;
  for (const AxisResult& along : result.axes) {
    const char* axis = axis_name(along.axis);
    if (!along.converged) {
      notes.push_back(fmt::format("Along {} the run has not converged to {:g} % in {} steps. {}", axis,
                                  100 * options.tolerance, along.steps, cure(along, options.solver)));
    }
    if (along.cells > 0 && along.precision != options.solver.precision) {
      notes.push_back(
          fmt::format("Along {} the run moved to {} to reach the tolerance.", axis, precision_name(along.precision)));
    }
  }
  if (series.not_converged > 0) {
    notes.push_back(
        fmt::format("{} of the sub-volumes have not converged, and count in the means as they are. Raise "
                    "`solver.max_steps` or `permeability.tolerance`.",
                    series.not_converged));
  }
  if (!series.sizes.empty() && sample.boundaries == Boundaries::periodic) {
    notes.emplace_back(
        "The sub-volumes have sealed sides, since their faces do not match. Only the whole is periodic.");
  }
  if (has_moved_walls()) {
    notes.emplace_back("The result is approximate: with BGK the walls move with the relaxation time. `trt` does not.");
  }
  if (options.solver.precision == Precision::float16) {
    notes.emplace_back("The result is approximate: float16 adds an error that the iteration error does not include.");
  }
  return notes;
}

}  // namespace pumice
