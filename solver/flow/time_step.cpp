// The first guess at a flow's speed and time step. A run that proves faster shortens its step.
#include "solver/flow/time_step.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "geometry/adjacency.hpp"
#include "platform/errors.hpp"
#include "solver/flow/opening_conditions.hpp"

namespace pumice {
namespace {

// Beyond it the walls' position drifts with the viscosity.
constexpr double kMaxRelaxationTime = 0.9;

std::optional<double> common_period(const FlowSetup& setup) {
  std::vector<std::optional<double>> periods{setup.body_force_factor.period_s()};
  for (const OpeningCondition& condition : setup.openings) {
    if (const auto* inflow = std::get_if<Inflow>(&condition)) periods.push_back(inflow->flow.period_s());
    if (const auto* outlet = std::get_if<PressureOutlet>(&condition)) periods.push_back(outlet->pressure.period_s());
  }
  const std::optional<double> longest = std::ranges::max(periods);
  for (const std::optional<double>& period : periods) {
    if (!period || !longest || setup.stop.until == Until::time) continue;
    if (std::abs(std::remainder(*longest, *period)) < 1e-4 * *longest) continue;
    throw InputError(
        fmt::format("The waveforms have periods of {:g} s and {:g} s, so the flow never repeats. Give them one "
                    "`period`, or run until a time.",
                    *period, *longest));
  }
  return longest;
}

double wall_area_m2(const FlowRegion& region) {
  // The links of a flat wall add up to about this, whichever way it faces.
  double area = 0;
  for (const CutLink& link : region.links) {
    if (!link.is_opening) area += 5.3 * weight_in(region.cells().linking().directions, link.direction);
  }
  return team::sum(area) * std::pow(region.placement.voxel_size_m, 2);
}

constexpr int kPhases = 256;

// Returns the largest value of a function of time.
template <class Function>
double peak_over(const std::optional<double>& period_s, const Function& at) {
  double peak = 0;
  for (int k = 0; k < (period_s ? kPhases : 1); ++k) peak = std::max(peak, at(period_s.value_or(0) * k / kPhases));
  return peak;
}

double pressure_range_pa(const FlowSetup& setup, double time_s) {
  std::vector<double> pressures;
  for (const OpeningCondition& condition : setup.openings) {
    if (const auto* outlet = std::get_if<PressureOutlet>(&condition)) pressures.push_back(outlet->pressure.at(time_s));
  }
  return pressures.empty() ? 0 : std::ranges::max(pressures) - std::ranges::min(pressures);
}

// The shear rate at which `stress_of(rate)` reaches a value.
template <class Stress>
double shear_rate_for(double stress, const Stress& stress_of) {
  double low = -120;  // as logarithms
  double high = 120;
  for (int halving = 0; halving < 40; ++halving)
    (stress_of(std::exp((low + high) / 2)) < stress ? low : high) = (low + high) / 2;
  return std::exp(low);
}

// Laminar flow in a pipe, unless turbulence or the reversal of the force holds it lower.
double speed_from_gradient(const FlowSetup& setup, const FlowScales& scales, double gradient_pa_m, bool has_mean) {
  const double stress = gradient_pa_m * scales.depth_m;
  if (stress == 0) return 0;
  const double rate = shear_rate_for(stress, [&](double r) { return r * viscosity_pa_s(setup.rheology, r); });
  const double speed = std::min(rate * scales.depth_m, 25 * std::sqrt(stress / setup.density_kg_m3));
  return has_mean ? speed : std::min(speed, 0.2 * gradient_pa_m / setup.density_kg_m3 * scales.period_s.value_or(0));
}

double imposed_speed(const FlowRegion& region, const FlowSetup& setup, const FlowScales& scales) {
  const double inflow = peak_over(scales.period_s, [&](double t) { return std::abs(inflow_m3_s(setup, t)); });
  const std::vector<double> shares = expected_shares(region, setup);
  const std::optional<Waveform> held = highest_pressure(setup);
  double speed = 0;
  for (std::size_t i = 0; i < setup.openings.size(); ++i) {
    const auto* in = std::get_if<Inflow>(&setup.openings[i]);
    const auto* windkessel = std::get_if<Windkessel>(&setup.openings[i]);
    double flow = in != nullptr ? in->flow.peak() : shares[i] * inflow;
    if (windkessel != nullptr && held) {
      const double drop =
          peak_over(scales.period_s, [&](double t) { return std::abs(held->at(t) - windkessel->venous_pressure); });
      flow = std::min(drop / (windkessel->proximal + windkessel->distal),
                      region.openings[i].section.area_m2 * std::sqrt(2 * drop / setup.density_kg_m3));
    }
    const double mean = flow / region.openings[i].section.area_m2;
    speed = std::max(speed, 1.35 * mean);
  }
  const Cells& cells = region.cells();
  for (const MovingWall& wall : setup.moving_walls) {
    for (const CutLink& link : region.links) {
      if (link.is_opening || link.part != wall.wall) continue;
      speed =
          std::max(speed, length(wall.velocity_at(region.placement.position_m(to_vector(cells.voxel_at(link.cell))))));
    }
  }
  for (std::size_t p = 0; setup.initial && p < cells.pieces().size(); p += 1 + cells.pieces().size() / 4099) {
    for_each_cell(cells.pieces()[p], [&](CellIndex, const Int3& voxel) {
      speed = std::max(speed, length(setup.initial(region.placement.position_m(to_vector(voxel))).first));
    });
  }
  return team::most(speed);
}

}  // namespace

FlowScales::FlowScales(const FlowRegion& region, const FlowSetup& setup)
    : edge_cells(std::ranges::max(region.cells().box())),
      volume_m3(static_cast<double>(region.cells().total_count()) * std::pow(region.placement.voxel_size_m, 3)),
      depth_m(std::min(volume_m3 / wall_area_m2(region), edge_cells * region.placement.voxel_size_m / 2)),
      period_s(common_period(setup)) {
  check_openings(region, setup);
  if (setup.stop.until == Until::periodic && !period_s) {
    throw InputError("`until: periodic` needs a waveform. Give one, or use `until: steady` or a time.");
  }
  if (setup.stop.until == Until::steady && period_s) {
    throw InputError("A flow with a waveform is never steady. Use `until: periodic` or a time.");
  }
  const double spacing = region.placement.voxel_size_m;
  const double density = setup.density_kg_m3;
  const Waveform& factor = setup.body_force_factor;
  Vector3 driving = setup.body_force_pa_m;
  const double range = peak_over(period_s, [&](double t) { return pressure_range_pa(setup, t); });
  double weight_pa = 0;
  for (const Axis axis : kAxes) {
    // Between closed walls a force only raises the pressure.
    if (region.periodic[axis] || setup.openings.size() > 1) continue;
    weight_pa += std::abs(std::exchange(driving[axis], 0)) * factor.peak() * region.cells().box()[axis] * spacing;
  }
  const double force = length(driving);
  peak_speed_m_s =
      std::max({imposed_speed(region, setup, *this),
                std::min(speed_from_gradient(setup, *this, range / (edge_cells * spacing), !period_s),
                         3 * std::sqrt(range / density)),
                speed_from_gradient(setup, *this, force * std::abs(factor.mean()), true) +
                    speed_from_gradient(setup, *this, force * (factor.peak() - std::abs(factor.mean())), false)});
  if (peak_speed_m_s == 0) peak_speed_m_s = 0.01 * std::sqrt(weight_pa / density);  // while it settles
  if (!(peak_speed_m_s > 0)) {
    throw InputError(
        "Nothing drives the flow. Give an opening a `flow`, two of them different pressures, a wall a `velocity`, or "
        "the fluid a `body_force`.");
  }
  viscosity_pa_s = pumice::viscosity_pa_s(setup.rheology, peak_speed_m_s / depth_m);
  time_step_s = std::min({0.97 * setup.peak_lattice_speed * spacing / peak_speed_m_s,
                          (kMaxRelaxationTime - 0.5) / 3 * spacing * spacing * density / viscosity_pa_s,
                          spacing * std::sqrt(0.9 * kMaxDensityVariation / 3 * density / (range + 2 * weight_pa))});
  // Sound must cross the region in a small part of a cycle, or it would not act as if it were incompressible.
  if (period_s)
    time_step_s = std::min(time_step_s, *period_s / std::max(1024, setup.openings.empty() ? 0 : 110 * edge_cells));
  const double thinnest =
      std::min(viscosity_pa_s, pumice::viscosity_pa_s(setup.rheology, 0.1 * peak_speed_m_s / depth_m));
  // A small body takes long to hold back much fluid.
  const double reach_m = team::all(region.links.empty())
                             ? depth_m
                             : std::max(depth_m, volume_m3 / std::max(wall_area_m2(region), spacing * spacing));
  settling_time_s = std::max(10 * depth_m * reach_m * density / thinnest, 400 * edge_cells * time_step_s);
}

std::vector<float> rate_curve(const FlowSetup& setup, const LatticeUnits& units) {
  if (std::holds_alternative<Newtonian>(setup.rheology) && setup.smagorinsky_constant == 0) return {};
  // Smagorinsky (1963), Mon. Weather Rev. 91, 99, with the cell as the filter's width.
  const auto relaxation_time = [&](double shear_rate) {
    const double eddy = std::pow(setup.smagorinsky_constant, 2) * shear_rate;
    return 0.5 + 3 * (viscosity_pa_s(setup.rheology, shear_rate / units.time_s) / units.viscosity() + eddy);
  };
  std::vector<float> curve(kRateCurveSize);
  for (u32 k = 0; k < curve.size(); ++k) {
    // The stress is -2/3 tau S, and the shear rate is sqrt(2 S:S).
    const double stress = std::sqrt(std::bit_cast<float>((kRateCurveStart + k) << kRateCurveShift));
    const double shear_rate =
        shear_rate_for(stress, [&](double rate) { return std::numbers::sqrt2 / 3 * relaxation_time(rate) * rate; });
    curve[k] = static_cast<float>(1 / relaxation_time(shear_rate));
  }
  return curve;
}

}  // namespace pumice
