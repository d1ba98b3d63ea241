// Steps a creeping flow until it is steady, and recovers if the correction grows or float32 falls short.
#include "solver/steady/steady_flow.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "platform/errors.hpp"
#include "solver/steady/field_sampling.hpp"
#include "solver/steady/grey_flow.hpp"
#include "solver/steady/settling.hpp"
#include "solver/steady/stokes_flow.hpp"

namespace pumice {
namespace {

enum class Ending : std::uint8_t { converged, fell_short, grew, needs_float64 };

// Notices an error that has stopped falling. Near the rounding error that soon means noise. Far above it, it may only
// be slow.
class Stall {
 public:
  bool is_stalled(std::int64_t steps, double error, double rounding) {
    if (error < least_error_ / 2) least_error_ = error, steps_at_halving_ = steps;
    return error < 100 * rounding ? steps > 3 * steps_at_halving_ + 200
                                  : error < 0.02 && steps > 10 * steps_at_halving_ + 2000;
  }

 private:
  double least_error_ = std::numeric_limits<double>::infinity();
  std::int64_t steps_at_halving_ = 0;
};

// One run from rest.
class Attempt {
 public:
  Attempt(SteadyFlow& result, const SteadyGoal& goal, bool float64_fits)
      : result_(result), flow_(*result.flow), goal_(goal), float64_fits_(float64_fits) {
    if (goal.field) field_.emplace(flow_.problem().cells());
  }

  Ending run(std::int64_t max_steps, const SteadyHooks& hooks) {
    Stall stall;
    const Kept kept(hooks.checkpoints, "attempt", [&](Archive& archive) {
      archive(flow_, stall, permeability_, imbalance_, speed_, mean_flow_, field_, result_.field_errors);
    });
    for (;;) {
      kept.safe_point();
      const std::optional<PairEstimate> pair = flow_.advance_two_steps();
      result_.steps += 2;
      if (!pair) return Ending::grew;
      record(*pair);
      const bool looked = field_ && field_->is_due(flow_);
      if (looked) field_->look(flow_);
      std::optional<double> error = largest_error();
      if (hooks.on_progress) hooks.on_progress(result_.steps, permeability_.value(), error);
      if (error && *error <= goal_.tolerance && (!field_ || (looked && flux_is_steady()))) return Ending::converged;
      if (result_.steps + 2 > max_steps) return Ending::fell_short;
      if (!error) continue;
      // Starting again gives up what has been reached, and so needs steps to spare.
      const bool can_refine = float64_fits_ && 4 * result_.steps + 200 <= max_steps;
      if (rounding_is_in_the_way(*pair, can_refine, stall.is_stalled(flow_.steps(), *error, pair->rounding))) {
        return can_refine ? Ending::needs_float64 : Ending::fell_short;
      }
    }
  }

  // Reads the field, unless the last step has.
  void finish() {
    if (field_ && !result_.field) take_field();
  }

 private:
  void record(const PairEstimate& pair) {
    const Axis axis = flow_.problem().axis();
    permeability_.add(pair.permeability);
    speed_.add(pair.speed);
    imbalance_.add(pair.imbalance);
    for (const Axis a : kAxes) {
      mean_flow_[a].add(pair.flow[a]);
      result_.permeability[a] = mean_flow_[a].value();
    }
    result_.permeability[axis] = permeability_.value();
    result_.tortuosity = speed_.value() / mean_flow_[axis].value();
    result_.error = relative_error(permeability_);
    if (result_.error) result_.error = std::max(*result_.error, hidden_error()) + pair.rounding;
  }

  // A cavity that fills slowly through thin throats can hide behind faster changes of the opposite sign.
  [[nodiscard]] double hidden_error() const {
    // The imbalance is a sum of squares, in which nothing cancels. The factor is empirical.
    if (flow_.is_corrected())
      return 0.075 * static_cast<double>(flow_.steps()) * imbalance_.value() / permeability_.value();
    // Plain stepping does not measure it. Its first-order estimate must settle as well, and on the same value, as far
    // as float16's rounding lets it.
    const Settling& first_order = mean_flow_[flow_.problem().axis()];
    const double gap =
        flow_.precision() == Precision::float16 ? 0 : std::abs(first_order.value() / permeability_.value() - 1);
    return std::max(relative_error(first_order).value_or(0), gap);
  }

  [[nodiscard]] std::optional<double> relative_error(const Settling& series) const {
    const std::optional<double> error = series.error();
    return error && permeability_.value() > 0 ? std::optional(*error / permeability_.value()) : std::nullopt;
  }

  [[nodiscard]] std::optional<double> largest_error() const {
    if (!result_.error || (field_ && !field_->errors())) return std::nullopt;
    double error = *result_.error;
    if (field_) error = std::max({error, field_->errors()->velocity, field_->errors()->pressure});
    for (const Axis a : kAxes) {
      if (!goal_.cross_flow || a == flow_.problem().axis()) continue;
      error = std::max(error, relative_error(mean_flow_[a]).value_or(0));
    }
    return error;
  }

  void take_field() {
    result_.field = read_field(flow_);
    if (const auto& errors = field_->errors()) {
      const FlowProblem& problem = flow_.problem();
      result_.field_errors = {errors->velocity, errors->pressure,
                              flux_error(problem.cells(), *result_.field, problem.axis())};
    }
  }

  bool flux_is_steady() {
    take_field();
    // More steps would mend neither float16's rounding, nor a sum over whole cells between walls that cut them.
    if (flow_.problem().has_true_walls()) return true;
    if (result_.field_errors->flux <= goal_.tolerance || flow_.precision() == Precision::float16) return true;
    result_.field.reset();
    return false;
  }

  [[nodiscard]] bool rounding_is_in_the_way(const PairEstimate& pair, bool can_refine, bool stalled) const {
    // The rounding estimate rests on the permeability, so that must have roughly settled. If this is the last attempt,
    // it must have settled as far as it can.
    const bool settled = *result_.error < std::max(can_refine ? 0.1 : 0, 3 * pair.rounding);
    return (settled && pair.rounding > goal_.tolerance / 2) || (stalled && flow_.precision() != Precision::float64);
  }

  SteadyFlow& result_;
  CreepingFlow& flow_;
  const SteadyGoal& goal_;
  bool float64_fits_;  // and would be finer
  Settling permeability_;
  Settling imbalance_;
  Settling speed_;
  std::array<Settling, 3> mean_flow_;
  std::optional<FieldSettling> field_;
};

}  // namespace

SteadyFlow solve_steady_flow(FlowProblem& problem, SolverOptions options, const SteadyGoal& goal,
                             const SteadyHooks& hooks) {
  if (grey_needs_float64(problem.pores())) options.precision = Precision::float64;
  if (options.precision == Precision::float32 && goal.field && grey_field_needs_float64(problem, goal.tolerance) &&
      hooks.float64_fits()) {
    options.precision = Precision::float64;
  }
  SteadyFlow result;
  double gain = hooks.first_gain;
  const Kept kept(hooks.checkpoints, "steady flow",
                  [&](Archive& archive) { archive(gain, options.precision, result.steps); });
  for (;;) {
    result.flow.reset();
    if (problem.pores().grey().empty()) {
      result.flow = std::make_unique<StokesFlow>(problem, options, gain);
    } else {
      result.flow = std::make_unique<GreyFlow>(problem, options, gain);
    }
    Attempt attempt(result, goal, options.precision == Precision::float32 && hooks.float64_fits());
    const Ending ending = attempt.run(options.max_steps, hooks);
    if (ending == Ending::grew) {
      if (!result.flow->is_corrected()) {
        throw UnstableError(
            fmt::format("The flow along {} grew without bound by step {}, at a relaxation time of {:.4g}. Leave "
                        "solver.relaxation_time, "
                        "solver.collision and solver.precision at their defaults.",
                        axis_name(problem.axis()), result.steps, result.flow->dynamics().relaxation_time));
      }
      // Going on from where it is would not recover in float32.
      gain = gain > 1.0 / 64 ? gain / 2 : 0;
    } else if (ending == Ending::needs_float64) {
      options.precision = Precision::float64;
    } else {
      attempt.finish();
      result.converged = ending == Ending::converged;
      return result;
    }
  }
}

}  // namespace pumice
