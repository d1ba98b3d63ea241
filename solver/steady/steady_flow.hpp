// Steps a creeping flow until it is steady, and recovers if the correction grows or float32 falls short.
#pragma once

#include <functional>
#include <memory>

#include "solver/checkpoint/checkpoints.hpp"
#include "solver/steady/creeping_flow.hpp"
#include "solver/steady/flow_field.hpp"

namespace pumice {

// What must be within the tolerance, beside the permeability.
struct SteadyGoal {
  double tolerance;
  bool cross_flow = false;  // the mean flow across the axis, relative to that along it
  bool field = false;
};

struct SteadyFlow {
  std::unique_ptr<CreepingFlow> flow;  // as it stopped
  std::int64_t steps = 0;              // with those before any restart
  bool converged = false;
  std::array<double, 3> permeability{};  // in voxels squared, for flow along each axis
  std::optional<double> error;           // relative
  double tortuosity = 0;
  std::optional<FlowField> field;
  std::optional<FieldErrors> field_errors;
};

struct SteadyHooks {
  // After each pair: the steps, the permeability, and the largest error that the goal holds against the tolerance.
  std::function<void(std::int64_t, double, std::optional<double>)> on_progress{};
  // Whether there is room to move to float64.
  std::function<bool()> float64_fits = [] { return true; };
  double first_gain = 1;  // of the pressure correction
  Checkpoints* checkpoints = nullptr;
};

SteadyFlow solve_steady_flow(FlowProblem& problem, SolverOptions options, const SteadyGoal& goal,
                             const SteadyHooks& hooks = {});

}  // namespace pumice
