// Creeping flow along an axis, from rest, a pair of steps at a time.
#pragma once

#include "solver/checkpoint/archive.hpp"
#include "solver/steady/flow_problem.hpp"
#include "solver/steady/options.hpp"
#include "solver/steady/pressure_correction.hpp"

namespace pumice {

// What one pair of steps says. Permeabilities are in voxels squared.
struct PairEstimate {
  double permeability;         // with an error of second order in that of the flow
  std::array<double, 3> flow;  // viscosity times superficial velocity over the force, with an error of first order
  double speed;                // the same for the speed
  double rounding;             // about the relative error that rounding leaves in the permeability
  double imbalance;  // about how much the mass that still moves between pieces changes the permeability in a pair
};

// The relaxation time less 1/2 at which momentum crosses a pore about as fast as the kinetic modes relax. `pore_area`
// is the permeability over the porosity.
double suited_lambda(double pore_area);

class CreepingFlow {
 public:
  // The problem is linear, so any force would do. This one keeps float16 within its range.
  static constexpr double kForce = 0x1p-14;

  CreepingFlow(const CreepingFlow&) = delete;
  CreepingFlow& operator=(const CreepingFlow&) = delete;
  virtual ~CreepingFlow() = default;

  // Returns nothing if the flow has started to grow without bound.
  virtual std::optional<PairEstimate> advance_two_steps() = 0;

  // As a lattice does, for any cells of the problem.
  virtual void read_mean_moments(std::span<const CellIndex> cells, std::span<CellMoments> moments) const = 0;

  virtual void keep(Archive& archive) { archive(dynamics_, steps_, before_, estimate_); }

  [[nodiscard]] std::int64_t steps() const { return steps_; }
  [[nodiscard]] const FlowProblem& problem() const { return problem_; }
  [[nodiscard]] const Dynamics& dynamics() const { return dynamics_; }
  [[nodiscard]] bool is_corrected() const { return options_.accelerate && gain_ > 0; }
  [[nodiscard]] Precision precision() const { return options_.precision; }

 protected:
  // `gain` scales the pressure correction.
  CreepingFlow(FlowProblem& problem, const SolverOptions& options, double gain);

  // What masses count in.
  [[nodiscard]] double mass_unit() const;

  [[nodiscard]] Populations at_rest(double density) const;

  // Counts a pair of steps on a lattice of so many cells in all, and returns what advance_two_steps does. `other_flow`
  // is the sum of the velocities that the lattice does not hold.
  std::optional<PairEstimate> record_pair(std::size_t lattice_cells, const PairSums& sums, const Balance& balance,
                                          const std::array<double, 3>& other_flow = {});

  // NOLINTBEGIN(misc-non-private-member-variables-in-classes)
  FlowProblem& problem_;
  SolverOptions options_;
  double gain_;
  Dynamics dynamics_;
  std::int64_t steps_ = 0;
  std::optional<PairSums> before_;  // the last pair's, if it had the same relaxation time
  PairEstimate estimate_{};
  // NOLINTEND(misc-non-private-member-variables-in-classes)
};

}  // namespace pumice
