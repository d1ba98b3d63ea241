// Refuses a flow's keys that contradict each other, and fills in the defaults that depend on other keys.
#include <fmt/format.h>

#include <cmath>

#include "solver/case/key_list.hpp"

namespace pumice {
namespace {

bool has(const Case& read, const std::string& path) { return read.resolved.find(path) != nullptr; }

[[noreturn]] void refuse(const Case& read, const std::string& path, std::string_view cause) {
  throw InputError(fmt::format("{} {}", read.where(path), cause));
}

void fill_in(Case& read, const std::string& path, std::string text) {
  read.resolved.make(path).assign({Node::Kind::scalar, std::move(text)});
}

double viscosity_or(Case& read, const char* key, const std::optional<double>& given_pa_s, double default_pa_s) {
  if (given_pa_s) return *given_pa_s;
  const double rounded_pa_s = round_to_decimal(default_pa_s);
  fill_in(read, fmt::format("fluid.viscosity.{}", key), fmt::format("{} Pa s", rounded_pa_s));
  return rounded_pa_s;
}

Rheology rheology_of(Case& read) {
  CaseViscosity& fluid = read.flow.viscosity;
  if (!fluid.model) return Newtonian{fluid.constant};
  if (fluid.model == ViscosityModel::carreau_yasuda) {
    constexpr double kBloodIndex = 0.22;
    if (!fluid.n) fill_in(read, "fluid.viscosity.n", fmt::format("{}", kBloodIndex));
    CarreauYasuda& law = fluid.carreau_yasuda;
    law.n = fluid.n.value_or(kBloodIndex);
    if (law.zero_shear_viscosity < law.infinite_shear_viscosity) {
      refuse(read, "fluid.viscosity.zero_shear", "is below `infinite_shear`. Check both, and their units.");
    }
    return law;
  }
  if (fluid.model == ViscosityModel::casson) {
    const double most = viscosity_or(read, "max", fluid.max, 1000 * fluid.constant);
    if (most < fluid.constant) refuse(read, "fluid.viscosity.max", "is below `plastic`. Raise it.");
    return Casson{fluid.constant, fluid.yield_stress, most};
  }
  if (!fluid.n) refuse(read, "fluid.viscosity.n", "is missing. A power law needs its index, such as 0.7.");
  const auto at = [&](double rate) { return fluid.consistency * std::pow(rate, *fluid.n - 1); };
  const auto [low, high] = std::minmax({at(1e-3), at(1e5)});
  const PowerLaw law{fluid.consistency, *fluid.n, viscosity_or(read, "min", fluid.min, low),
                     viscosity_or(read, "max", fluid.max, high)};
  if (law.max_viscosity < law.min_viscosity) refuse(read, "fluid.viscosity", "has `max` below `min`. Give both.");
  return law;
}

OpeningKind kind_of(const Case& read, const std::string& path, const CaseOpening& opening) {
  constexpr std::array kKeys{"flow", "velocity", "pressure", "split", "windkessel"};  // in the order of OpeningKind
  std::vector<std::string> conditions;
  OpeningKind kind = OpeningKind::closed;
  for (std::size_t i = 0; i < kKeys.size(); ++i) {
    if (!has(read, path + '.' + kKeys[i])) continue;
    conditions.emplace_back(kKeys[i]);
    kind = static_cast<OpeningKind>(i);
  }
  if (opening.closed) conditions.emplace_back("closed");
  if (const auto& unit = opening.waveform_unit) {
    conditions.emplace_back("waveform_unit");
    kind = unit->dimension == Dimension::flow       ? OpeningKind::flow
           : unit->dimension == Dimension::velocity ? OpeningKind::velocity
                                                    : OpeningKind::pressure;
  }
  if (conditions.empty()) {
    refuse(read, path,
           fmt::format("needs one of `{}`, `closed: true`, or a `waveform` with its `waveform_unit`.",
                       fmt::join(kKeys, "`, `")));
  }
  if (conditions.size() > 1) refuse(read, path, fmt::format("has `{}`. Keep one.", fmt::join(conditions, "` and `")));
  return kind;
}

void complete_opening(Case& read, CaseOpening& opening) {
  const std::string path = "openings." + opening.name;
  opening.kind = kind_of(read, path, opening);
  const bool has_waveform = !opening.waveform.path.empty();
  if (has_waveform && !opening.is_inflow() && opening.kind != OpeningKind::pressure) {
    refuse(read, path + ".waveform", "only applies with `flow`, `velocity` or `pressure`. Remove it.");
  }
  if (has_waveform && !opening.waveform_unit && opening.value == 0) {
    refuse(read, path + ".waveform",
           "would be scaled to a mean of 0, which leaves nothing of it. Give `waveform_unit` in place of the mean.");
  }
  if (has(read, path + ".profile")) {
    if (!opening.is_inflow()) refuse(read, path + ".profile", "only applies to an inflow. Remove it.");
  } else if (opening.is_inflow()) {
    opening.profile = has_waveform ? ProfileKind::womersley : ProfileKind::developed;
    fill_in(read, path + ".profile", has_waveform ? "womersley" : "developed");
  }
  if (opening.closed && opening.extension) refuse(read, path + ".extension", "does not apply to a wall. Remove it.");
}

void complete_time(Case& read) {
  FlowCase& flow = read.flow;
  const bool pulses =
      !flow.body_force_waveform.path.empty() ||
      std::ranges::any_of(flow.openings, [](const CaseOpening& at) { return !at.waveform.path.empty(); });
  if (!flow.until) fill_in(read, "time.until", pulses ? "periodic" : "steady");
  StopRule& stop = flow.setup.stop;
  std::tie(stop.until, stop.time_s) = flow.until.value_or(std::pair(pulses ? Until::periodic : Until::steady, 0.0));
  if (stop.until == (pulses ? Until::steady : Until::periodic)) {
    refuse(read, "time.until",
           pulses
               ? "is `steady`, but a waveform keeps the flow moving. Use `periodic` or a time, or remove the waveform."
               : "is `periodic`, but no waveform sets a period. Use `steady`, or a time such as `2 s`.");
  }
  if (flow.means_from_s && (pulses || stop.until != Until::time)) {
    refuse(read, "time.means_from", "only applies to a run until a time, with no waveform. Remove it.");
  }
  flow.setup.means_from_s = flow.means_from_s.value_or(stop.time_s / 2);
  if (flow.means_from_s >= stop.time_s) refuse(read, "time.means_from", "is not before `until`. Lower it.");
}

void check_shape(const Case& read) {
  const FlowCase& flow = read.flow;
  if (flow.shape == FlowShape::pipe && flow.sphere.diameter_m + flow.cylinder.diameter_m > 0) {
    refuse(read, "geometry.generate", "has a body, which only applies with `shape: box`. Remove it.");
  }
  const auto is_along = [&](Axis axis) { return std::abs(normalised(flow.pipe.direction)[axis]) == 1; };
  if (flow.shape == FlowShape::pipe && !std::ranges::all_of(flow.periodic, is_along)) {
    refuse(read, "geometry.periodic", "can only be the axis that the pipe runs along.");
  }
  if (!flow.taylor_green_m_s) return;
  if (flow.shape != FlowShape::box || flow.periodic.size() != kAxes.size()) {
    refuse(read, "initial.taylor_green", "needs `shape: box` with `periodic: [x, y, z]`.");
  }
  if (!flow.until) refuse(read, "initial.taylor_green", "dies away. Say when to stop, such as `time: {until: 2 s}`.");
}

}  // namespace

void complete_flow_case(Case& read) {
  check_shape(read);
  read.flow.setup.rheology = rheology_of(read);
  for (CaseOpening& opening : read.flow.openings) complete_opening(read, opening);
  for (const CaseWall& wall : read.flow.walls) {
    const std::string path = "walls." + wall.name;
    if (!has(read, path)) refuse(read, path, "needs a `velocity` or an `angular_velocity`.");
  }
  complete_time(read);
  if (read.flow.setup.frame_interval_s && read.fields.empty()) {
    refuse(read, "output.every", "has no fields to write. Remove it, or list some under `fields`.");
  }
}

}  // namespace pumice
