// Creeping flow along an axis, from rest, a pair of steps at a time. It chooses its own relaxation time.
#pragma once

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

class StokesFlow {
 public:
  // The problem is linear, so any force would do. This one keeps float16 within its range.
  static constexpr double kForce = 0x1p-14;

  // `gain` scales the pressure correction.
  StokesFlow(FlowProblem& problem, const SolverOptions& options, double gain = 1);

  // Returns nothing if the flow has started to grow without bound.
  std::optional<PairEstimate> advance_two_steps();

  [[nodiscard]] std::int64_t steps() const { return steps_; }
  [[nodiscard]] const FlowProblem& problem() const { return problem_; }
  [[nodiscard]] const Dynamics& dynamics() const { return dynamics_; }
  [[nodiscard]] bool is_corrected() const { return options_.accelerate && gain_ > 0; }
  [[nodiscard]] Precision precision() const { return options_.precision; }
  [[nodiscard]] Lattice& lattice() const { return lattice_; }

 private:
  [[nodiscard]] PairEstimate estimate(const PairSums& before, const PairSums& sums,
                                      const PressureCorrection::Update& update) const;
  void adapt_relaxation_time();

  FlowProblem& problem_;
  SolverOptions options_;
  double gain_;
  Dynamics dynamics_;
  Lattice& lattice_;
  PressureCorrection correction_;
  std::int64_t steps_ = 0;
  std::optional<PairSums> before_;  // the last pair's, if it had the same relaxation time
  PairEstimate estimate_{};
};

}  // namespace pumice
