// The host's part of the outlets. kernels/flow/outlets.h has the device's.
#include "solver/flow/outlets.hpp"

#include "backends/device_halo.hpp"
#include "solver/flow/opening_conditions.hpp"
#include "solver/flow/windkessels.hpp"

namespace pumice {

Outlets::Outlets(Backend& backend, const FlowRegion& region, const FlowSetup& setup, const FlowBoundary& boundary,
                 std::optional<double> period_s)
    : backend_(backend), setup_(setup) {
  const double cell_area = std::pow(region.placement.voxel_size_m, 2);
  const std::vector<double> shares = expected_shares(region, setup);
  std::vector<kernels::OutletLink> links;
  u32 watched = 0;
  for (std::size_t k = 0; k < setup.openings.size(); ++k) {
    if (std::holds_alternative<Inflow>(setup.openings[k])) continue;
    const Opening& section = region.openings[k].section;
    const FlowBoundary::Range range = boundary.of_opening[k];
    std::vector<float> developed(range.count);
    InflowProfile(section, boundary.points_of(range), ProfileKind::developed, Waveform(cell_area), 1)
        .speeds(0, developed);
    for (std::size_t i = 0; i < range.count; ++i) {
      const BoundaryLink& link = boundary.lattice.links[range.first + i];
      if (boundary.lattice.watched[watched] != link.cell) ++watched;
      // A flow that reverses has a flatter profile than the steady one.
      if (period_s) developed[i] = std::max(developed[i], static_cast<float>(cell_area / section.area_m2));
      links.push_back({watched, static_cast<u16>(outlets_.size()), link.direction, developed[i]});
    }
    kernels::Outlet& outlet = outlets_.emplace_back();
    const auto* split = std::get_if<FlowSplit>(&setup.openings[k]);
    outlet.share = split != nullptr ? split->share : -1;
    outlet.area = section.area_m2 / cell_area;
    // With all of it nothing would hold the flow along the outlet, and the steps of a slanted one need more holding.
    outlet.viscous_share =
        std::ranges::count_if(section.normal, [](double along) { return std::abs(along) > 1e-6; }) == 1 ? 0.95 : 0.5;
    std::ranges::copy(section.normal, outlet.normal);
    HostState& state = states_.emplace_back(HostState{k});
    if (const auto* windkessel = std::get_if<Windkessel>(&setup.openings[k])) {
      state.capacitor_pa = state.cycle_start_pa = first_capacitor_pa(*windkessel, setup, shares[k], period_s);
    }
  }
  on_device_ = Buffer<kernels::Outlet>(backend, outlets_);
  links_ = Buffer<kernels::OutletLink>(backend, links);
  flows_ = Buffer<i64>(backend, outlets_.size() * kernels::kFlowParts);
  flows_.clear();
}

void Outlets::drive(const Moment& from, const Moment& to, int steps, const LatticeUnits& units) {
  const double stress = units.stress();
  const double resistance = stress / units.flow();
  has_started_ = from.time_s >= 0;
  for (std::size_t k = 0; k < outlets_.size(); ++k) {
    kernels::Outlet& outlet = outlets_[k];
    const HostState& state = states_[k];
    const auto hold = [&](double from_pa, double to_pa) {
      outlet.keep = outlet.distal = 0;
      outlet.base = from.ramp * from_pa / stress;
      outlet.slope = (to.ramp * to_pa / stress - outlet.base) / steps;
    };
    outlet.drop = state.drop_pa / stress;
    outlet.capacitor = state.capacitor_pa / stress;
    if (const auto* held = std::get_if<PressureOutlet>(&setup_.openings[state.opening])) {
      hold(held->pressure.at(from.time_s), held->pressure.at(to.time_s));
    } else if (const auto* windkessel = std::get_if<Windkessel>(&setup_.openings[state.opening])) {
      outlet.proximal = windkessel->proximal / resistance;
      hold(state.capacitor_pa, state.capacitor_pa);
      if (!has_started_) continue;
      // An implicit Euler step. A steady flow does not depend on the capacitance, and need not wait for it.
      const double time_constant =
          setup_.stop.until == Until::steady ? 0 : windkessel->distal * windkessel->capacitance;
      outlet.keep = time_constant / (time_constant + 2 * units.time_s);
      outlet.base = (1 - outlet.keep) * windkessel->venous_pressure / stress;
      outlet.slope = 0;
      outlet.distal = (1 - outlet.keep) * windkessel->distal / resistance;
    }
  }
  on_device_.write(outlets_);
}

void Outlets::serve(BoundaryBuffers& lattice, const Walls& walls, double clock, double inflow) {
  if (outlets_.empty()) return;
  backend_.run(kernels::serve_outlet_links, links_.size(), links_, on_device_, walls.by_direction, lattice.watched,
               lattice.sent, lattice.sources, flows_);
  sum_over_team(flows_);
  backend_.run(kernels::control_outlets, 1, on_device_, outlets_.size(), flows_, clock, inflow);
}

double Outlets::look_in(std::span<FlowSample::AtOpening> openings, const LatticeUnits& units) {
  on_device_.read(outlets_);
  const bool all_split = std::ranges::all_of(outlets_, [](const kernels::Outlet& outlet) { return outlet.share >= 0; });
  double offset = 0;
  double weights = 0;
  for (std::size_t k = 0; k < outlets_.size(); ++k) {
    const kernels::Outlet& outlet = outlets_[k];
    HostState& state = states_[k];
    FlowSample::AtOpening& opening = openings[state.opening];
    opening.flow_m3_s = -outlet.flow * units.flow();
    peak_flow_m3_s_ = std::max(peak_flow_m3_s_, std::abs(opening.flow_m3_s));
    state.seen_drop_pa = opening.pressure_pa - outlet.pressure * units.stress();
    if (has_started_) state.capacitor_pa = outlet.capacitor * units.stress();
    if (outlet.share >= 0 && !all_split) continue;
    // A resistance turns noise in the flow into pressure, so the outlets with the least of it count.
    const double weight = outlet.area / (1e-9 + outlet.area * (outlet.proximal + outlet.distal));
    offset += weight * ((outlet.capacitor + outlet.proximal * outlet.flow) * units.stress() - opening.pressure_pa);
    weights += weight;
  }
  return outlets_.empty() ? 0 : offset / weights;
}

void Outlets::follow_drops(double share) {
  for (HostState& state : states_) state.drop_pa += share * (state.seen_drop_pa - state.drop_pa);
}

double Outlets::volume() const {
  double sum = 0;
  for (const kernels::Outlet& outlet : outlets_) sum += outlet.volume;
  return sum;
}

void Outlets::rescale(double ratio, Buffer<LinkSource>& sources) {
  for (kernels::Outlet& outlet : outlets_) {
    outlet.pressure *= ratio * ratio;
    outlet.flow *= ratio;
  }
  std::vector<LinkSource> own(links_.size());
  sources.read(own);
  for (LinkSource& source : own) source.value *= static_cast<float>(ratio);
  sources.write(own);
}

double Outlets::hasten_windkessels(const FlowSample& mean, double period_s) {
  std::vector<double> gains(setup_.openings.size());
  for (const HostState& state : states_) gains[state.opening] = state.capacitor_pa - state.cycle_start_pa;
  const WindkesselJump jump = jump_to_periodic(setup_, mean, gains, period_s, peak_flow_m3_s_);
  for (HostState& state : states_) state.cycle_start_pa = state.capacitor_pa += jump.pressures_pa[state.opening];
  return jump.largest_flow_m3_s > 0 ? jump.largest_flow_m3_s / peak_flow_m3_s_ : 0;
}

}  // namespace pumice
