// A flow on its way through time. docs/flow-methods.md describes the method.
#include "solver/flow/navier_stokes.hpp"

#include <fmt/format.h>

#include "kernels/arrays.hpp"
#include "platform/errors.hpp"
#include "solver/checkpoint/archive.hpp"
#include "solver/flow/initial_states.hpp"
#include "solver/flow/opening_conditions.hpp"

namespace pumice {
namespace {

// In steps for each cell along the box. Sound takes about 7 for a cycle of its lowest note.
constexpr int kLeadInSteps = 20;
constexpr int kDropSteps = 30;  // the drops along the extensions are followed slowly, or they would feed that note

// Beyond these the lattice's state means nothing.
constexpr double kWildSpeed = 0.45;
constexpr double kWildDensityVariation = 0.6;
// A flow whose speed grows this much without a pause is feeding on the grid.
constexpr double kRunaway = 40;
// So is one that has outgrown all expectation this much, at a cell Reynolds number where nothing damps it.
constexpr double kSurprise = 4;
constexpr double kHopelessCellReynolds = 1000;
// Speed times spacing over viscosity, at which the default collision is stable in all that has been tried.
constexpr double kSafeCellReynolds = 40;

std::unique_ptr<Lattice> make_lattice(Backend& backend, const FlowRegion& region, const FlowSetup& setup,
                                      const FlowBoundary& boundary) {
  const Collision collision =
      region.cells().linking().directions == kD3Q19 ? Collision::cumulant_d3q19 : Collision::cumulant_d3q27;
  auto lattice = backend.make_lattice(
      region.domain, {.precision = setup.precision, .collision = collision, .boundary = &boundary.lattice});
  lattice->connect(periodic_links(region.cells(), region.periodic));
  return lattice;
}

// A sample costs about as much as four pairs of steps.
double interval_for(const FlowScales& scales) {
  const double pair_s = 2 * scales.time_step_s;
  if (scales.period_s) return *scales.period_s / std::clamp(std::floor(*scales.period_s / pair_s / 64), 128.0, 512.0);
  return pair_s * std::clamp(scales.edge_cells / 8, 24, 128);
}

Int3 voxel_among_all(const Cells& cells, std::uint64_t cell) {
  // A checkpoint may hold any bits above those that the cells need.
  const std::uint64_t own = (cell & (std::bit_ceil(cells.total_count()) - 1)) - cells.count_before();
  return team::most(own < cells.count() ? cells.voxel_at(static_cast<CellIndex>(own)) : Int3{});
}

// It starts and ends with no slope and no curvature.
double smooth_step(double x) { return x >= 1 ? 1 : x * x * x * (10 + x * (6 * x - 15)); }

}  // namespace

NavierStokes::NavierStokes(Backend& backend, const FlowRegion& region, const FlowSetup& setup, const FlowScales& scales,
                           Buffer<CellState> states)
    : backend_(backend),
      region_(region),
      setup_(setup),
      scales_(scales),
      boundary_(std::make_unique<FlowBoundary>(region, setup)),
      lattice_(make_lattice(backend, region, setup, *boundary_)),
      walls_(backend, region, *boundary_),
      inlets_(region, setup, *boundary_, scales.viscosity_pa_s / setup.density_kg_m3),
      outlets_(backend, region, setup, *boundary_, scales.period_s),
      gauges_(backend, region, setup, walls_),
      interval_s_(interval_for(scales)),
      lead_in_(setup.initial || team::any(states.size() > 0) || team::all(boundary_->lattice.driven == 0)
                   ? 0
                   : std::llround(std::ceil(kLeadInSteps * scales.edge_cells * scales.time_step_s / interval_s_))),
      interval_(-lead_in_),
      units_{region.placement.voxel_size_m, 0, setup.density_kg_m3} {
  boundary_.reset();
  if (region.openings.empty() && region.domain.paths.count > 1) closed_parts_.emplace(backend, region.domain);
  set_time_step(scales.time_step_s);
  steady_time_step_s_ = units_.time_s;
  start(std::move(states));
}

Moment NavierStokes::moment_after(int pairs) const {
  const double intervals = static_cast<double>(interval_) + static_cast<double>(pairs) / pairs_;
  return {intervals * interval_s_, lead_in_ == 0 ? 1 : smooth_step(1 + intervals / static_cast<double>(lead_in_))};
}

void NavierStokes::set_time_step(double at_most_s) {
  pairs_ = static_cast<int>(std::ceil(interval_s_ / (2 * at_most_s) - 1e-6));
  units_.time_s = interval_s_ / (2 * pairs_);
  dynamics_.relaxation_time = 0.5 + 3 * scales_.viscosity_pa_s / units_.viscosity();
  lattice_->set_rate_curve(Buffer<float>(backend_, rate_curve(setup_, units_)));
}

void NavierStokes::set_force(double time_s) {
  const double scale = setup_.body_force_factor.at(time_s) * units_.length_m / units_.stress();
  for (const Axis axis : kAxes) dynamics_.force[axis] = scale * setup_.body_force_pa_m[axis];
}

void NavierStokes::start(Buffer<CellState> states) {
  set_force(moment_after(0).time_s);
  gauges_.states().clear();
  if (setup_.initial) write_initial_states(region_, setup_, units_, dynamics_.viscosity(), gauges_.states());
  if (states.size() > 0) {
    backend_.run(kernels::copy_words, region_.cells().count() * sizeof(CellState) / sizeof(u32), states.words(), 0,
                 gauges_.states().words());
  }
  lattice_->write_states(dynamics_, gauges_.states());
  outlets_.drive(moment_after(0), moment_after(pairs_), 2 * pairs_, units_);
  measure();
  expected_mass_ = health_.mass;
}

bool NavierStokes::advance(double limit_s) {
  const Moment from = moment_after(0);
  const Moment to = moment_after(pairs_);
  const double pairs_to_limit = std::round((limit_s - from.time_s) / (2 * units_.time_s));
  const int last = static_cast<int>(std::clamp<double>(pairs_to_limit, pairs_done_ + 1, pairs_));
  if (pairs_done_ == 0) {
    inlets_.drive(from, to, 2 * pairs_, units_, lattice_->boundary().sources);
    outlets_.drive(from, to, 2 * pairs_, units_);
  }
  const double first_inflow = from.ramp * inflow_m3_s(setup_, from.time_s) / units_.flow();
  const double inflow_slope = (to.ramp * inflow_m3_s(setup_, to.time_s) / units_.flow() - first_inflow) / (2 * pairs_);
  for (; pairs_done_ < last; ++pairs_done_, steps_ += 2) {
    dynamics_.clock = 2 * pairs_done_;
    const double middle = dynamics_.clock + 1;
    set_force(from.time_s + (middle - 0.5) * units_.time_s);
    lattice_->advance(dynamics_, 1);
    outlets_.serve(lattice_->boundary(), walls_, middle + 1, first_inflow + inflow_slope * middle);
    expected_mass_ += 2 * (first_inflow + inflow_slope * middle);
  }
  const bool is_on_sample = pairs_done_ == pairs_;
  if (is_on_sample) {
    pairs_done_ = 0;
    ++interval_;
  }
  const LatticeHealth before = health_;
  measure();
  if (!(health_.peak_speed < std::max(kWildSpeed, 2 * setup_.peak_lattice_speed)) ||
      !(health_.density_variation < kWildDensityVariation) || !std::isfinite(health_.mass))
    fail(before);
  if (!is_on_sample) return false;
  return_lost_mass(2 * pairs_);
  outlets_.follow_drops(std::min(1.0, 2.0 * pairs_ / (kDropSteps * scales_.edge_cells)));
  const int shortenings = shortenings_;
  shorten_if_needed(before);
  walls_.correct(backend_, gauges_.states(), dynamics_, shortenings_ == shortenings ? 0.5 : 1, *lattice_);
  return true;
}

void NavierStokes::keep(Archive& archive) {
  archive.set_cells(region_.cells().count());
  archive(interval_s_, lead_in_, interval_, pairs_, pairs_done_, steps_, shortenings_, steady_time_step_s_,
          last_shortening_, units_, dynamics_, sample_, health_, worst_, offset_pa_, expected_mass_, mass_error_,
          outlets_, gauges_);
  archive.lattice(*lattice_, region_.cells().count(), region_.cells().linking().directions, setup_.precision);
  if (archive.is_loading()) lattice_->set_rate_curve(Buffer<float>(backend_, rate_curve(setup_, units_)));
}

void NavierStokes::measure() {
  const Moment now = moment_after(pairs_done_);
  lattice_->read_states(dynamics_, gauges_.states());
  if (closed_parts_) {
    closed_parts_->level(gauges_.states());
    lattice_->write_states(dynamics_, gauges_.states());
  }
  health_ = gauges_.measure(lattice_->boundary().exchanged, units_, sample_);
  sample_.time_s = now.time_s;
  for (std::size_t k = 0; k < setup_.openings.size(); ++k) {
    if (const auto* inflow = std::get_if<Inflow>(&setup_.openings[k]))
      sample_.openings[k].flow_m3_s = now.ramp * inflow->flow.at(now.time_s);
  }
  offset_pa_ = outlets_.look_in(sample_.openings, units_);
  gauges_.add_pressure(offset_pa_, sample_);
  worst_.peak_speed = std::max(worst_.peak_speed, health_.peak_speed);
  worst_.density_variation = std::max(worst_.density_variation, health_.density_variation);
}

// Interpolated walls leak a little. Whatever the openings do not account for goes back to all cells evenly.
void NavierStokes::return_lost_mass(int steps) {
  const double error = health_.mass - (expected_mass_ - outlets_.volume());
  const double growth = error - std::exchange(mass_error_, error);
  dynamics_.mass_source -= (0.5 * growth + 0.1 * error) / steps / static_cast<double>(region_.cells().total_count());
}

void NavierStokes::shorten_if_needed(const LatticeHealth& before) {
  // What they will be at the next sample.
  const double speed = health_.peak_speed + std::max(0.0, health_.peak_speed - before.peak_speed);
  const double variation =
      health_.density_variation + std::max(0.0, health_.density_variation - before.density_variation);
  const double room = std::min(setup_.peak_lattice_speed / speed, std::sqrt(kMaxDensityVariation / variation));
  if (steps_ - last_shortening_ > std::int64_t{kLeadInSteps} * scales_.edge_cells) steady_time_step_s_ = units_.time_s;
  if (room >= 1) return;
  const double old_step_s = units_.time_s;
  const bool is_undamped =
      setup_.smagorinsky_constant == 0 && health_.peak_speed > kHopelessCellReynolds * dynamics_.viscosity();
  if (steady_time_step_s_ > kRunaway * old_step_s || (is_undamped && scales_.time_step_s > kSurprise * old_step_s))
    fail(health_);
  set_time_step(0.95 * std::max(room, 0.5) * old_step_s);
  const double ratio = units_.time_s / old_step_s;
  set_force(sample_.time_s);
  dynamics_.mass_source *= ratio;
  backend_.run(kernels::rescale_states, gauges_.states().size(), gauges_.states(), ratio);
  lattice_->write_states(dynamics_, gauges_.states());
  outlets_.rescale(ratio, lattice_->boundary().sources);
  Inlets::rescale(ratio, lattice_->boundary());
  health_.peak_speed *= ratio;
  health_.density_variation *= ratio * ratio;
  health_.mass *= ratio * ratio;
  expected_mass_ = health_.mass + outlets_.volume() - mass_error_;
  worst_ = health_;
  last_shortening_ = steps_;
  ++shortenings_;
}

void NavierStokes::fail(const LatticeHealth& before) {
  const Vector3 place = region_.placement.position_m(to_vector(voxel_among_all(
      region_.cells(), std::isfinite(health_.peak_speed) ? health_.fastest_cell : before.fastest_cell)));
  const double speed_m_s =
      std::max(scales_.peak_speed_m_s, setup_.peak_lattice_speed * units_.length_m / steady_time_step_s_);
  const double viscosity_m2_s = scales_.viscosity_pa_s / setup_.density_kg_m3;
  const double spacing_m = std::min(kSafeCellReynolds * viscosity_m2_s / speed_m_s, 0.6 * units_.length_m);
  throw UnstableError(fmt::format(
      "The flow became unstable {} near ({:.4g}) mm. A spacing of {:.4g} mm is too coarse for speeds of {:.3g} m/s in "
      "this fluid; {:.2g} mm would do.",
      sample_.time_s > 0 ? fmt::format("at {:.4g} s,", sample_.time_s) : "at 0 s, while it was set in motion,",
      fmt::join(1e3 * place, ", "), 1e3 * units_.length_m, speed_m_s, 1e3 * spacing_m));
}

}  // namespace pumice
