// What creeping flows share: their start, and the estimate of the permeability. docs/methods.md derives that.
#include "solver/steady/creeping_flow.hpp"

#include <bit>
#include <cmath>

#include "geometry/adjacency.hpp"

namespace pumice {
namespace {

Dynamics first_dynamics(const SolverOptions& options, const FlowProblem& problem) {
  Dynamics dynamics;
  // An interpolated wall is exact for a parabola at 3/4 of its distance squared, whose mean over all distances is 1/4.
  if (problem.has_true_walls()) dynamics.magic = 0.25;
  dynamics.force[problem.axis()] = CreepingFlow::kForce;
  if (options.collision == RelaxationModel::bgk) {
    // BGK has its walls half-way at one relaxation time only.
    dynamics.relaxation_time = options.relaxation_time.value_or(0.5 + std::sqrt(dynamics.magic));
    dynamics.magic = std::pow(dynamics.relaxation_time - 0.5, 2);
  } else {
    dynamics.relaxation_time = options.relaxation_time.value_or(1);
  }
  return dynamics;
}

}  // namespace

double suited_lambda(double pore_area) { return std::max(0.35, 1.2 * std::sqrt(pore_area)); }

CreepingFlow::CreepingFlow(FlowProblem& problem, const SolverOptions& options, double gain)
    : problem_(problem), options_(options), gain_(gain), dynamics_(first_dynamics(options, problem)) {}

// A density stays below three times the force times the box's length, and a piece's 64 of them must fit in 63 bits.
double CreepingFlow::mass_unit() const {
  const auto length = static_cast<unsigned>(std::ranges::max(problem_.cells().box()));
  return kForce * std::bit_ceil(length) * 0x1p-50;
}

// At rest the momentum is minus half the force. Any other start excites a checkerboard mode that never decays.
Populations CreepingFlow::at_rest(double density) const {
  Populations f{};
  for (int q = 0; q < kDirections; ++q) f[q] = weight(q) * (density - 1.5 * kSteps[q][problem_.axis()] * kForce);
  return f;
}

std::optional<PairEstimate> CreepingFlow::record_pair(std::size_t lattice_cells, const PairSums& sums,
                                                      const Balance& balance, const std::array<double, 3>& other_flow) {
  steps_ += 2;
  const double bound =
      1000 * static_cast<double>(problem_.cells().total_count()) * std::pow(dynamics_.relaxation_time * kForce, 2);
  if (!(balance.size < bound) || !std::isfinite(sums.quadratic_form)) return std::nullopt;
  // Without a pair before it, a pair repeats the last estimate. The very first has only its own flow to go by.
  const std::optional<PairSums> last = std::exchange(before_, sums);
  if (!last && steps_ > 2) return estimate_;
  const PairSums before = last.value_or(sums);

  const Axis axis = problem_.axis();
  const auto cells = static_cast<double>(lattice_cells);
  const double scale = dynamics_.viscosity() / static_cast<double>(voxel_count(problem_.cells().box())) / kForce;
  PairEstimate estimate{0, {}, scale * sums.speed, 0, scale * balance.strength * balance.size / kForce};
  for (const Axis a : kAxes)
    estimate.flow[a] = scale * (sums.momentum[a] + cells * dynamics_.force[a] / 2 + other_flow[a]);

  const double velocity_sum =
      (before.momentum[axis] + 2 * sums.first_power / kForce + sums.momentum[axis]) / 4 + cells * kForce / 2;
  const double growth = sums.quadratic_form - before.quadratic_form - balance.work;
  estimate.permeability = scale * (velocity_sum - growth / (12 * kForce));

  // Each cell's rounding disturbs the quadratic form by its own share of it, with a sign of its own.
  const double epsilon = options_.precision == Precision::float64 ? 0x1p-53 : 0x1p-24;
  const double noise = std::abs(sums.quadratic_form) / std::sqrt(std::max(cells, 1.0)) / kForce;
  estimate.rounding = epsilon * (8 * (1 + dynamics_.relaxation_time) +
                                 scale * (noise + cells * kForce) / std::abs(estimate.permeability));
  return estimate_ = estimate;
}

}  // namespace pumice
