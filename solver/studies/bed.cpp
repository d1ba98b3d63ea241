// The bed study. docs/beds.md describes the method.
#include "solver/studies/bed.hpp"

#include <fmt/core.h>

#include <numeric>

#include "geometry/regions/lattice_box.hpp"
#include "platform/errors.hpp"
#include "solver/flow/long_run_mean.hpp"
#include "solver/flow/navier_stokes.hpp"
#include "solver/studies/flow.hpp"

namespace pumice {
namespace {

// Up to this, random packings come within a few percent of what a finer lattice gives.
constexpr double kMostCellReynolds = 20;

// Shear rate times spacing squared over viscosity. A throat that passes it would go unstable, so its viscosity rises.
constexpr double kMostShearReynolds = 100;
// A flow with a smaller cell Reynolds number is spared the look-up.
constexpr double kCalmCellReynolds = 2;

// Here the collision's two relaxation times have the product 1/4, as they do in the permeability study.
constexpr double kTrueRelaxationTime = 1;

// In turnovers: the time in which the fluid passes a particle, or viscosity crosses a pore.
constexpr double kLeastTurnovers = 6;
constexpr double kLeastTurnoversToAverage = 24;

// A flow as it was left, or as it is expected.
struct Guess {
  double velocity_m_s;
  double gradient_pa_m;
  double peak_speed_m_s;
  double time_step_s = 0;  // if it is expected, 0 leaves the choice open
  Buffer<CellState> states{};
};

double true_time_step_s(const PackedSpan& span, const BedFluid& fluid) {
  const double spacing_m = span.region().placement.voxel_size_m;
  return (kTrueRelaxationTime - 0.5) / 3 * spacing_m * spacing_m * fluid.density_kg_m3 / fluid.viscosity_pa_s;
}

// What the last flow, or with none a usual one, becomes at this velocity, if it follows the shape of Ergun's curve.
Guess guess_at(double velocity_m_s, const PackedSpan& span, const BedFluid& fluid, const std::optional<Guess>& last) {
  const double porosity = span.porosity();
  const DarcyForchheimer law = ergun(porosity, span.diameter_m());
  const double gradient_pa_m = fluid.gradient_pa_m(law, velocity_m_s);
  if (!last) return {velocity_m_s, gradient_pa_m, velocity_m_s / porosity * (2 + 6 * (1 - porosity))};
  return {velocity_m_s, gradient_pa_m * last->gradient_pa_m / fluid.gradient_pa_m(law, last->velocity_m_s),
          last->peak_speed_m_s * velocity_m_s / last->velocity_m_s};
}

FlowSetup setup_for(const PackedSpan& span, const BedOptions& options, const Guess& guess) {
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

FlowScales scales_for(const PackedSpan& span, const BedFluid& fluid, const FlowSetup& setup, const Guess& guess) {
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

Buffer<CellState> carried_over(Backend& backend, std::optional<Guess> last, const Guess& next, double time_step_s) {
  if (!last) return {};
  const double ratio = time_step_s / last->time_step_s;
  backend.run(kernels::scale_states, last->states.size(), last->states, ratio * next.velocity_m_s / last->velocity_m_s,
              ratio * ratio * next.gradient_pa_m / last->gradient_pa_m, ratio);
  return std::move(last->states);
}

// The flow at one velocity.
class BedFlow {
 public:
  BedFlow(Backend& backend, const PackedSpan& span, const BedOptions& options, const Guess& guess,
          std::optional<Guess> last, const Buffer<float>& weights, bool wants_cells)
      : backend_(backend),
        span_(span),
        options_(options),
        weights_(weights),
        setup_(setup_for(span, options, guess)),
        scales_(scales_for(span, options.fluid, setup_, guess)),
        flow_(backend, span.region(), setup_, scales_,
              carried_over(backend, std::move(last), guess, scales_.time_step_s)),
        means_(flow_.make_sums(wants_cells)),
        point_{guess.velocity_m_s, guess.gradient_pa_m},
        velocity_m_s_(read_flow().first) {}

  BedPoint run(const std::function<void(const BedPoint&)>& on_progress) {
    while (point_.state == BedState::not_converged && flow_.steps() < options_.max_steps) {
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

  Guess leave() {
    return {point_.velocity_m_s, point_.gradient_pa_m, flow_.sample().peak_speed_m_s, flow_.units().time_s,
            std::move(flow_.states())};
  }

 private:
  // The superficial velocity in a periodic box, and the gradient in a tube.
  std::pair<double, double> read_flow() {
    const auto [velocity, density] = backend_.sum(kernels::sum_bed_flow, flow_.states().size(), flow_.states(),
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

// As the relaxation time falls, curved walls act as if they had grown into the pores, which would pass for inertia.
// That raises the viscous and the inertial drag by about one factor. Creeping flow has no inertia, so its drag at a
// time step, over that at the true one, is this factor.
class LatticeDrag {
 public:
  LatticeDrag(Backend& backend, const PackedSpan& span, const BedOptions& options, const Buffer<float>& weights)
      : backend_(backend), span_(span), options_(options), weights_(weights) {}

  void take_off(BedPoint& point, double time_step_s, const BedObserver& observer) {
    const double true_step_s = true_time_step_s(span_, options_.fluid);
    if (time_step_s > 0.999 * true_step_s) return;
    if (!truth_) truth_ = creep(true_step_s, options_.tolerance, point, observer);
    const BedPoint truth = *truth_;
    const double tolerance = std::max(options_.tolerance, point.half_width_pa_m.value_or(0) / point.gradient_pa_m);
    const BedPoint here = creep(time_step_s, tolerance, point, observer);
    const double factor = here.gradient_pa_m / here.velocity_m_s / (truth.gradient_pa_m / truth.velocity_m_s);
    point.lattice_drag_pa_m = point.gradient_pa_m * (1 - 1 / factor);
    point.gradient_pa_m /= factor;
    if (point.half_width_pa_m) *point.half_width_pa_m /= factor;
    if (point.drop_pa) {
      // Only the bed's part of the drop is raised.
      const double excess_pa =
          here.drop_pa.value_or(0) * truth.velocity_m_s / here.velocity_m_s - truth.drop_pa.value_or(0);
      *point.drop_pa -= excess_pa * point.gradient_pa_m / truth.gradient_pa_m;
    }
    // Once it is the larger part, one factor no longer serves.
    if (std::max(here.state, truth.state) == BedState::not_converged || point.lattice_drag_pa_m > point.gradient_pa_m) {
      point.state = BedState::not_converged;
    }
  }

 private:
  // The velocity keeps the lattice's pressures small, yet well above rounding. The steps are added to the point's.
  BedPoint creep(double time_step_s, double tolerance, BedPoint& point, const BedObserver& observer) {
    const double reynolds = std::min(0.1, 1e-3 * std::pow(true_time_step_s(span_, options_.fluid) / time_step_s, 2));
    Guess guess = guess_at(reynolds / options_.fluid.reynolds(1, span_.diameter_m()), span_, options_.fluid, last_);
    guess.time_step_s = time_step_s;
    BedOptions options = options_;
    options.tolerance = tolerance;
    BedFlow flow(backend_, span_, options, guess, std::exchange(last_, {}), weights_, false);
    const std::int64_t steps_before = point.steps;
    BedPoint creeping = flow.run([&](const BedPoint& so_far) {
      point.steps = steps_before + so_far.steps;
      observer.on_progress(point);
    });
    last_ = flow.leave();
    return creeping;
  }

  Backend& backend_;
  const PackedSpan& span_;
  const BedOptions& options_;
  const Buffer<float>& weights_;
  std::optional<BedPoint> truth_;
  std::optional<Guess> last_;
};

}  // namespace

double cell_reynolds(const PackedSpan& span, const BedFluid& fluid, double velocity_m_s) {
  return fluid.reynolds(velocity_m_s / span.porosity(), span.region().placement.voxel_size_m);
}

void check_bed_resolution(const PackedSpan& span, const BedOptions& options) {
  const double fastest_m_s = options.velocities_m_s.back();
  const double excess = cell_reynolds(span, options.fluid, fastest_m_s) / kMostCellReynolds;
  if (excess <= 1) return;
  const double spacing_m = span.region().placement.voxel_size_m;
  // The box must still be a whole number of cells.
  const Int3& box = span.region().mask.size();
  const int common = span.is_in_tube() ? 1000 : std::gcd(box[kX], std::gcd(box[kY], box[kZ]));
  throw InputError(fmt::format(
      "A spacing of {} cannot carry {:.4g} m/s, at a Reynolds number of {:.4g}. A spacing of {} would do, or else stay "
      "below {:.3g} m/s.",
      format_length(spacing_m, 6), fastest_m_s, options.fluid.reynolds(fastest_m_s, span.diameter_m()),
      format_length(spacing_m * common / std::ceil(1.02 * excess * common), 10), 0.995 * fastest_m_s / excess));
}

std::vector<BedPoint> measure_bed(Backend& backend, const PackedSpan& span, const BedOptions& options,
                                  const BedObserver& observer) {
  require_memory("The flow", flow_device_bytes(span.region(), options.precision), backend.device().name,
                 backend.free_bytes());
  const Buffer<float> weights(backend, span.is_in_tube() ? span.gradient_weights() : HostArray<float>(1));
  LatticeDrag lattice_drag(backend, span, options, weights);
  std::vector<BedPoint> points;
  std::optional<Guess> last;
  for (const double velocity_m_s : options.velocities_m_s) {
    const Guess guess = guess_at(velocity_m_s, span, options.fluid, last);
    BedPoint& point = points.emplace_back();
    HostArray<FlowCell> cells;
    {
      BedFlow flow(backend, span, options, guess, std::exchange(last, {}), weights,
                   observer.wants_cells || span.is_in_tube());
      point = flow.run(observer.on_progress);
      cells = flow.cells();
      last = flow.leave();
    }
    lattice_drag.take_off(point, last->time_step_s, observer);
    if (span.is_in_tube()) point.ring_velocities_m_s = span.ring_velocities_m_s(cells);
    observer.on_point(point, cells);
  }
  return points;
}

}  // namespace pumice
