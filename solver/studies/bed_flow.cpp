// The flow through a bed at one velocity: its start, the force that holds it, and when it is done.
#include "solver/studies/bed_flow.hpp"

#include "solver/checkpoint/archive.hpp"
#include "solver/flow/long_run_mean.hpp"
#include "solver/flow/navier_stokes.hpp"

namespace pumice {
namespace {

// Shear rate times spacing squared over viscosity. A throat that passes it would go unstable, so its viscosity rises.
constexpr double kMostShearReynolds = 100;
// A flow with a smaller cell Reynolds number is spared the look-up.
constexpr double kCalmCellReynolds = 2;

// In turnovers: the time in which the fluid passes a particle, or viscosity crosses a pore.
constexpr double kLeastTurnovers = 6;
constexpr double kLeastTurnoversToAverage = 24;

// What the last flow, or with none a usual one, becomes at this velocity, if it follows the shape of Ergun's curve.
BedGuess guess_at(double velocity_m_s, const PackedSpan& span, const BedFluid& fluid,
                  const std::optional<BedGuess>& last) {
  const double porosity = span.porosity();
  const DarcyForchheimer law = ergun(porosity, span.diameter_m());
  const double gradient_pa_m = fluid.gradient_pa_m(law, velocity_m_s);
  if (!last) return {velocity_m_s, gradient_pa_m, velocity_m_s / porosity * (2 + 6 * (1 - porosity))};
  return {velocity_m_s, gradient_pa_m * last->gradient_pa_m / fluid.gradient_pa_m(law, last->velocity_m_s),
          last->peak_speed_m_s * velocity_m_s / last->velocity_m_s};
}

FlowSetup setup_for(const PackedSpan& span, const BedOptions& options, const BedGuess& guess) {
  FlowSetup setup{options.fluid.density_kg_m3, Newtonian{options.fluid.viscosity_pa_s}};
  setup.precision = options.precision;
  setup.peak_lattice_speed = options.peak_lattice_speed;
  if (cell_reynolds(span, options.fluid, guess.velocity_m_s) > kCalmCellReynolds) {
    const double spacing_m = span.region().placement.voxel_size_m;
    setup.rheology = PowerLaw{.consistency = setup.density_kg_m3 * spacing_m * spacing_m / kMostShearReynolds,
                              .n = 2,
                              .min_viscosity = options.fluid.viscosity_pa_s,
                              .max_viscosity = 100 * options.fluid.viscosity_pa_s};
  }
  if (span.is_in_tube()) {
    const double flow_m3_s = guess.velocity_m_s * span.region().openings[0].section.area_m2;
    setup.openings = {Inflow{Waveform(flow_m3_s), ProfileKind::plug}, PressureOutlet{Waveform(0)}};
  } else {
    setup.body_force_pa_m[span.axis()] = guess.gradient_pa_m;
  }
  return setup;
}

FlowScales scales_for(const PackedSpan& span, const BedFluid& fluid, const FlowSetup& setup, const BedGuess& guess) {
  constexpr double kRoom = 0.9;
  FlowScales scales(span.region(), setup);
  const double spacing_m = span.region().placement.voxel_size_m;
  const auto [start_m, end_m] = span.ends_m();
  const double range_pa = guess.gradient_pa_m * (2 * span.diameter_m() + (span.is_in_tube() ? end_m - start_m : 0));
  scales.viscosity_pa_s = fluid.viscosity_pa_s;
  scales.peak_speed_m_s = guess.peak_speed_m_s;
  scales.time_step_s =
      std::min({kRoom * setup.peak_lattice_speed * spacing_m / guess.peak_speed_m_s,
                guess.time_step_s > 0 ? guess.time_step_s : true_time_step_s(span, fluid),
                kRoom * spacing_m * std::sqrt(kMaxDensityVariation / 3 * setup.density_kg_m3 / range_pa)});
  return scales;
}

Buffer<CellState> carried_over(Backend& backend, Buffer<CellState> states, const std::optional<BedGuess>& last,
                               const BedGuess& next, double time_step_s) {
  if (!last) return {};
  const double ratio = time_step_s / last->time_step_s;
  backend.run(kernels::scale_states, states.size(), states, ratio * next.velocity_m_s / last->velocity_m_s,
              ratio * ratio * next.gradient_pa_m / last->gradient_pa_m, ratio);
  return states;
}

// The flow at one velocity.
class BedFlow {
 public:
  BedFlow(Backend& backend, const PackedSpan& span, const BedOptions& options, const BedGuess& guess,
          const std::optional<BedGuess>& last, Buffer<CellState> states, const Buffer<float>& weights, bool wants_cells)
      : backend_(backend),
        span_(span),
        options_(options),
        weights_(weights),
        setup_(setup_for(span, options, guess)),
        scales_(scales_for(span, options.fluid, setup_, guess)),
        flow_(backend, span.region(), setup_, scales_,
              carried_over(backend, std::move(states), last, guess, scales_.time_step_s)),
        means_(flow_.make_sums(wants_cells)),
        point_{guess.velocity_m_s, guess.gradient_pa_m},
        velocity_m_s_(read_flow().first) {}

  BedPoint run(Checkpoints* checkpoints, const std::function<void(const BedPoint&)>& on_progress) {
    const Kept kept(checkpoints, "bed flow", [&](Archive& archive) {
      archive(flow_, setup_.body_force_pa_m, means_, blended_, point_, velocity_m_s_, gradients_, drops_);
    });
    while (point_.state == BedState::not_converged && flow_.steps() < options_.max_steps) {
      kept.safe_point();
      flow_.advance(std::numeric_limits<double>::infinity());
      if (flow_.sample().time_s > 0) take_sample();
      point_.steps = flow_.steps();
      on_progress(point_);
    }
    point_.relaxation_time = flow_.relaxation_time();
    return point_;
  }

  HostArray<FlowCell> cells() {
    if (point_.state == BedState::steady || blended_ == 0) flow_.blend(means_, 1);
    HostArray<FlowCell> cells = fetch_frame(means_, point_.time_s).cells;
    if (!span_.is_in_tube() && !cells.empty()) add_mean_gradient(cells);
    return cells;
  }

  [[nodiscard]] BedGuess as_left() const {
    return {point_.velocity_m_s, point_.gradient_pa_m, flow_.sample().peak_speed_m_s, flow_.units().time_s};
  }

  Buffer<CellState>& states() { return flow_.states(); }

 private:
  // The superficial velocity in a periodic box, and the gradient in a tube.
  std::pair<double, double> read_flow() {
    const auto [velocity, density] = backend_.sum(kernels::sum_bed_flow, span_.region().cells().count(), flow_.states(),
                                                  span_.axis(), span_.is_in_tube(), weights_)();
    const LatticeUnits& units = flow_.units();
    return {velocity * units.speed() / static_cast<double>(voxel_count(span_.region().mask.size())),
            density / 3 * units.stress() / units.length_m};
  }

  // The drag is the force less what accelerates the fluid. The next force moves the drag, and the fluid, part of the
  // way to the target. Returns the drag at the target, as if it were linear in the small error that is left.
  double hold_velocity(double velocity_m_s) {
    const double before_m_s = std::exchange(velocity_m_s_, velocity_m_s);
    const double inertia = setup_.density_kg_m3 / span_.porosity() / flow_.sample_interval_s();
    double& force = setup_.body_force_pa_m[span_.axis()];
    const double drag = force - inertia * (velocity_m_s - before_m_s);
    const double shortfall = point_.velocity_m_s / std::max(velocity_m_s, 0.1 * point_.velocity_m_s);
    force = drag * std::sqrt(shortfall) + 0.5 * inertia * (point_.velocity_m_s - velocity_m_s);
    return drag * shortfall;
  }

  void take_sample() {
    const FlowSample& sample = flow_.sample();
    const auto [velocity_m_s, gradient_pa_m] = read_flow();
    gradients_.push_back(point_.gradient_pa_m = span_.is_in_tube() ? gradient_pa_m : hold_velocity(velocity_m_s));
    if (span_.is_in_tube()) {
      drops_.push_back(sample.openings[0].pressure_pa - sample.openings[1].pressure_pa);
      point_.drop_pa = drops_.back();
    }
    point_.time_s = sample.time_s;
    point_.peak_speed_m_s = sample.peak_speed_m_s;

    const double passing_s = span_.diameter_m() * span_.porosity() / point_.velocity_m_s;
    const double pore_m = std::min(scales_.depth_m, span_.diameter_m() / 8);
    const double viscous_s = pore_m * pore_m * setup_.density_kg_m3 / scales_.viscosity_pa_s;
    const double turnovers =
        sample.time_s / std::max(std::min(passing_s, viscous_s), scales_.edge_cells * flow_.units().time_s);
    if (turnovers < kLeastTurnovers || gradients_.size() < kFewestForLongRunMean) return;
    flow_.blend(means_, 1 / ++blended_);
    const LongRunMean later = long_run_mean(gradients_);
    if (later.range <= options_.tolerance * later.mean) {
      point_.state = BedState::steady;
      point_.half_width_pa_m.reset();
      return;
    }
    point_.gradient_pa_m = later.mean;
    point_.half_width_pa_m = later.half_width;
    if (span_.is_in_tube()) point_.drop_pa = long_run_mean(drops_).mean;
    if (turnovers >= kLeastTurnoversToAverage && !later.drifts &&
        later.half_width <= options_.confidence * later.mean) {
      point_.state = BedState::averaged;
    }
  }

  void add_mean_gradient(std::span<FlowCell> cells) const {
    const double drop_pa = point_.gradient_pa_m * flow_.units().length_m;
    for (const Piece& piece : span_.region().cells().pieces()) {
      for_each_cell(piece, [&](CellIndex cell, const Int3& voxel) {
        cells[cell].pressure_pa -= static_cast<float>(drop_pa * (voxel[span_.axis()] + 0.5));
      });
    }
  }

  Backend& backend_;
  const PackedSpan& span_;
  const BedOptions& options_;
  const Buffer<float>& weights_;
  FlowSetup setup_;
  FlowScales scales_;
  NavierStokes flow_;
  FrameSums means_;
  double blended_ = 0;
  BedPoint point_;
  double velocity_m_s_;
  std::vector<double> gradients_;
  std::vector<double> drops_;
};

}  // namespace

double true_time_step_s(const PackedSpan& span, const BedFluid& fluid) {
  constexpr double kRelaxationTime = 1;
  const double spacing_m = span.region().placement.voxel_size_m;
  return (kRelaxationTime - 0.5) / 3 * spacing_m * spacing_m * fluid.density_kg_m3 / fluid.viscosity_pa_s;
}

BedSolution BedFlows::solve(const BedTask& task, const std::function<void(const BedPoint&)>& on_progress) {
  BedGuess guess = guess_at(task.velocity_m_s, span_, options_.fluid, last_);
  guess.time_step_s = task.time_step_s;
  BedOptions options = options_;
  options.tolerance = task.tolerance;
  BedFlow flow(backend_, span_, options, guess, last_, std::move(states_), weights_, task.wants_cells);
  BedSolution solution{flow.run(checkpoints_, on_progress), flow.as_left().time_step_s, flow.cells()};
  last_ = flow.as_left();
  states_ = std::move(flow.states());
  return solution;
}

}  // namespace pumice
