// Creeping flow along an axis. docs/methods.md derives the estimate and the relaxation time.
#include "solver/steady/stokes_flow.hpp"

#include <bit>
#include <cmath>

namespace pumice {
namespace {

// A density stays below three times the force times the box's length, and a piece's 64 of them must fit in 63 bits.
double mass_unit(const FlowProblem& problem) {
  const auto length = static_cast<unsigned>(std::ranges::max(problem.cells().box()));
  return StokesFlow::kForce * std::bit_ceil(length) * 0x1p-50;
}

Dynamics first_dynamics(const SolverOptions& options, Axis axis) {
  Dynamics dynamics;
  dynamics.force[axis] = StokesFlow::kForce;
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

StokesFlow::StokesFlow(FlowProblem& problem, const SolverOptions& options, double gain)
    : problem_(problem),
      options_(options),
      gain_(gain),
      dynamics_(first_dynamics(options, problem.axis())),
      lattice_(problem.lattice(options.precision)),
      correction_(problem.backend(), problem.cells(), is_corrected() ? &problem.multigrid() : nullptr,
                  mass_unit(problem)) {
  // At rest the momentum is minus half the force. Any other start excites a checkerboard mode that never decays.
  Populations at_rest{};
  for (int q = 0; q < kDirections; ++q) at_rest[q] = -1.5 * weight(q) * component(q, problem.axis()) * kForce;
  lattice_.fill(at_rest);
}

std::optional<PairEstimate> StokesFlow::advance_two_steps() {
  adapt_relaxation_time();
  const Pending<PairSums> pending =
      lattice_.advance_and_measure(dynamics_, correction_.added_density(), correction_.mass());
  const PressureCorrection::Update update = correction_.update(dynamics_.relaxation_time, gain_);
  const PairSums sums = pending();
  steps_ += 2;
  const double bound =
      1000 * static_cast<double>(problem_.cells().count()) * std::pow(dynamics_.relaxation_time * kForce, 2);
  if (!(update.size < bound) || !std::isfinite(sums.quadratic_form)) return std::nullopt;
  // Without a pair before it, a pair repeats the last estimate. The very first has only its own flow to go by.
  if (before_ || steps_ == 2) estimate_ = estimate(before_.value_or(sums), sums, update);
  before_ = sums;
  return estimate_;
}

PairEstimate StokesFlow::estimate(const PairSums& before, const PairSums& sums,
                                  const PressureCorrection::Update& update) const {
  const Axis axis = problem_.axis();
  const auto cells = static_cast<double>(problem_.cells().count());
  const double scale = dynamics_.viscosity() / static_cast<double>(voxel_count(problem_.cells().box())) / kForce;
  PairEstimate estimate{0, {}, scale * sums.speed, 0, scale * update.strength * update.size / kForce};
  for (const Axis a : kAxes) estimate.flow[a] = scale * (sums.momentum[a] + cells * dynamics_.force[a] / 2);

  const double velocity_sum =
      (before.momentum[axis] + 2 * sums.first_power / kForce + sums.momentum[axis]) / 4 + cells * kForce / 2;
  const double growth = sums.quadratic_form - before.quadratic_form - update.work;
  estimate.permeability = scale * (velocity_sum - growth / (12 * kForce));

  // Each cell's rounding disturbs the quadratic form by its own share of it, with a sign of its own.
  const double epsilon = options_.precision == Precision::float64 ? 0x1p-53 : 0x1p-24;
  const double noise = std::abs(sums.quadratic_form) / std::sqrt(cells) / kForce;
  estimate.rounding = epsilon * (8 * (1 + dynamics_.relaxation_time) +
                                 scale * (noise + cells * kForce) / std::abs(estimate.permeability));
  return estimate;
}

void StokesFlow::adapt_relaxation_time() {
  if (options_.relaxation_time || options_.collision == RelaxationModel::bgk) return;
  if (steps_ < 16 || !std::has_single_bit(static_cast<std::uint64_t>(steps_))) return;
  const Cells& cells = problem_.cells();
  const double porosity = static_cast<double>(cells.count()) / static_cast<double>(voxel_count(cells.box()));
  const double pore_area = std::max(estimate_.permeability, 0.0) / porosity;
  // Momentum should cross a pore about as fast as the kinetic modes relax. Without the correction the pressure must
  // also cross the box, which it does faster in a thinner fluid.
  double lambda = std::max(0.35, 1.2 * std::sqrt(pore_area));
  if (!options_.accelerate) lambda = std::clamp(36 * pore_area / cells.box()[problem_.axis()], 0.03, lambda);
  const double ratio = (dynamics_.relaxation_time - 0.5) / lambda;
  if (ratio > 0.8 && ratio < 1.25) return;
  lattice_.change_viscosity(dynamics_, ratio);
  dynamics_.relaxation_time = lambda + 0.5;
  before_.reset();
}

}  // namespace pumice
