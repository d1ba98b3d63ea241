// A link whose end moves at u returns -6 w c.u more: Ladd (1994), J. Fluid Mech. 271, 285.
#include "solver/flow/inlets.hpp"

#include <numeric>

#include "geometry/adjacency.hpp"
#include "platform/errors.hpp"

namespace pumice {

Inlets::Inlets(const FlowRegion& region, const FlowSetup& setup, const FlowBoundary& boundary,
               double kinematic_viscosity_m2_s)
    : first_link_(boundary.lattice.outlets),
      cell_area_m2_(std::pow(region.placement.voxel_size_m, 2)),
      per_speed_(boundary.lattice.driven - first_link_),
      to_(per_speed_.size()) {
  const auto source_for = [&](std::size_t i, const Vector3& velocity) {
    const BoundaryLink& link = boundary.lattice.links[i];
    const double share = 1 - static_cast<double>(link.shares.back) / int{kWholeShare};
    return static_cast<float>(-6 * share * weight_in(region.cells().linking().directions, link.direction) *
                              dot(to_vector(neighbour_of({}, link.direction)), velocity));
  };
  for (std::size_t k = 0; k < setup.moving_walls.size(); ++k) {
    const auto [first, count] = boundary.of_moving_wall[k];
    double net = 0;
    double gross = 0;
    for (std::size_t i = first; i < first + count; ++i) {
      const bool is_on_edge = region.links[boundary.region_link[i]].part != setup.moving_walls[k].wall;
      to_[i - first_link_] =
          source_for(i, (is_on_edge ? 0.5 : 1) * setup.moving_walls[k].velocity_at(boundary.points_m[i]));
      net += to_[i - first_link_];
      gross += std::abs(to_[i - first_link_]);
    }
    if (const auto [all_net, all_gross] = team::sum(std::array{net, gross}); std::abs(all_net) > 0.2 * all_gross) {
      throw InputError(
          "The wall `" + region.walls[setup.moving_walls[k].wall] +
          "` moves across itself, and walls can only slide. Give it a velocity along itself, or make it an opening.");
    }
  }
  for (std::size_t k = 0; k < setup.openings.size(); ++k) {
    const auto* inflow = std::get_if<Inflow>(&setup.openings[k]);
    if (inflow == nullptr) continue;
    const Opening& section = region.openings[k].section;
    const FlowBoundary::Range links = boundary.of_opening[k];
    const std::span points = boundary.points_of(links);
    std::vector<float> balance(links.count);
    const ProfileKind steady = inflow->profile == ProfileKind::plug ? ProfileKind::plug : ProfileKind::developed;
    InflowProfile(section, points, steady, Waveform(section.area_m2), 1).speeds(0, balance);
    for (std::size_t i = 0; i < links.count; ++i)
      balance[i] *= per_speed_[links.first - first_link_ + i] = source_for(links.first + i, -1 * section.normal);
    const auto sum = static_cast<float>(team::sum(std::accumulate(balance.begin(), balance.end(), 0.0)));
    for (float& source : balance) source /= sum;
    inlets_.push_back({*inflow,
                       links,
                       {section, points, inflow->profile, inflow->flow, kinematic_viscosity_m2_s},
                       std::move(balance)});
    is_constant_ = is_constant_ && !inflow->flow.period_s();
  }
  from_ = to_;
}

void Inlets::set_speeds(double time_s, std::vector<float>& speeds) {
  for (const Inlet& inlet : inlets_) {
    const std::size_t first = inlet.links.first - first_link_;
    const std::span own = std::span(speeds).subspan(first, inlet.links.count);
    inlet.profile.speeds(time_s, own);
    // The links sample the profile, so their sum is only close to the flow.
    double missing = team::leads() ? inlet.condition.flow.at(time_s) / cell_area_m2_ : 0;
    for (std::size_t i = 0; i < own.size(); ++i) missing -= own[i] *= per_speed_[first + i];
    missing = team::sum(missing);
    for (std::size_t i = 0; i < own.size(); ++i) own[i] += static_cast<float>(missing) * inlet.balance[i];
  }
}

void Inlets::drive(const Moment& from, const Moment& to, int steps, const LatticeUnits& units,
                   Buffer<LinkSource>& sources) {
  const double start = from.ramp / units.speed();
  const double end = to.ramp / units.speed();
  const auto constant_scale = is_constant_ && start == end ? std::optional(start) : std::nullopt;
  if (constant_scale && constant_scale == constant_scale_) return;
  constant_scale_ = constant_scale;
  if (to_time_s_ != from.time_s) set_speeds(from.time_s, to_);
  from_.swap(to_);
  set_speeds(to.time_s, to_);
  to_time_s_ = to.time_s;
  std::vector<LinkSource> line(to_.size());
  for (std::size_t i = 0; i < line.size(); ++i) {
    line[i] = {static_cast<float>(start * from_[i]), static_cast<float>((end * to_[i] - start * from_[i]) / steps)};
  }
  sources.write(line, first_link_);
}

void Inlets::rescale(double ratio, BoundaryBuffers& lattice) {
  std::vector<float> even_parts(lattice.even_parts.size());
  lattice.even_parts.read(even_parts);
  for (float& even : even_parts) even *= static_cast<float>(ratio * ratio);
  lattice.even_parts.write(even_parts);
}

}  // namespace pumice
