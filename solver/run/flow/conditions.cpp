// What drives a flow, from the case's keys and tables.
#include "solver/run/flow/conditions.hpp"

#include <fmt/format.h>

#include "solver/case/units.hpp"
#include "solver/output/sheet.hpp"

namespace pumice {
namespace {

WaveformFile read_table(const Case& input, const std::string& path, const CaseWaveform& table) {
  return input.at_key(path + ".waveform", [&] { return read_waveform(table.path, table.options); });
}

Waveform waveform_of(const Case& input, const CaseOpening& opening) {
  if (opening.waveform.path.empty()) return Waveform(opening.value);
  const std::string path = "openings." + opening.name;
  const auto [table, header_unit] = read_table(input, path, opening.waveform);
  if (const auto& unit = opening.waveform_unit) {
    if (table_unit_of(header_unit).value_or(*unit) != *unit) {
      throw InputError(fmt::format("{} differs from the table's header, which says {}. Correct one of them.",
                                   input.where(path + ".waveform_unit"), header_unit));
    }
    return table.scaled(unit->si);
  }
  constexpr double kLeastMeanToPeak = 0.01;
  if (std::abs(table.mean()) <= kLeastMeanToPeak * table.peak()) {
    throw InputError(input.where(path + ".waveform") +
                     " has a mean of about 0, so it cannot be scaled to a mean. Give `waveform_unit` instead.");
  }
  return table.scaled(opening.value / table.mean());
}

// u = U (sin a cos b cos c, -(kx / ky) cos a sin b cos c, 0) for a = kx x and so on, with the pressure that balances
// it.
auto taylor_green(const Vector3& box_m, double peak_m_s, double density_kg_m3) {
  Vector3 k{};
  for (const Axis axis : kAxes) k[axis] = 2 * std::numbers::pi / box_m[axis];
  const double rate_per_s = peak_m_s * std::min(k[kX], k[kY]);
  return [=](const Vector3& at) {
    const double a = k[kX] * at[kX];
    const double b = k[kY] * at[kY];
    const double c = k[kZ] * at[kZ];
    const auto wave = [&](double phase, double number) {
      return std::cos(2 * phase) * (1 / (number * number) + std::cos(2 * c) / (number * number + k[kZ] * k[kZ]));
    };
    const Vector3 shape{{std::sin(a) * std::cos(b) / k[kX], -std::cos(a) * std::sin(b) / k[kY], 0}};
    return std::pair(rate_per_s * std::cos(c) * shape,
                     density_kg_m3 * rate_per_s * rate_per_s / 8 * (wave(a, k[kX]) + wave(b, k[kY])));
  };
}

}  // namespace

FlowSetup setup_of(const Case& input, const CaseGeometry& geometry) {
  const FlowCase& flow = input.flow;
  FlowSetup setup = flow.setup;
  if (!flow.body_force_waveform.path.empty()) {
    setup.body_force_factor = read_table(input, "body_force", flow.body_force_waveform).waveform;
  }
  if (flow.taylor_green_m_s) setup.initial = taylor_green(flow.box_m, *flow.taylor_green_m_s, setup.density_kg_m3);
  for (const CaseProbe& probe : flow.probes) setup.probes_m.push_back(geometry.position_m(probe.point));
  return setup;
}

OpeningCondition condition_of(const Case& input, const CaseOpening& opening, double area_m2) {
  if (opening.kind == OpeningKind::split) return FlowSplit{opening.value};
  if (opening.kind == OpeningKind::windkessel) return opening.windkessel;
  const Waveform waveform = waveform_of(input, opening);
  if (opening.kind == OpeningKind::pressure) return PressureOutlet{waveform};
  return Inflow{waveform.scaled(opening.kind == OpeningKind::velocity ? area_m2 : 1), opening.profile};
}

std::vector<MovingWall> moving_walls(const Case& input, const CaseGeometry& geometry, const FlowRegion& region) {
  std::vector<MovingWall> walls;
  for (const CaseWall& wall : input.flow.walls) {
    const auto found = std::ranges::find(region.walls, wall.name);
    if (found == region.walls.end()) {
      throw InputError(fmt::format("{} is not a wall of this geometry. Its walls are: {}.",
                                   input.where("walls." + wall.name),
                                   region.walls.empty() ? "none" : fmt::to_string(fmt::join(region.walls, ", "))));
    }
    walls.push_back({static_cast<std::size_t>(found - region.walls.begin()), wall.velocity, wall.angular_velocity,
                     geometry.position_m(wall.centre)});
  }
  return walls;
}

std::string describe(const OpeningCondition& condition) {
  const auto mean = [](const Waveform& waveform, double scale, const char* unit) {
    return fmt::format("{:.4g} {}{}", waveform.mean() * scale, unit, waveform.period_s() ? " on average" : "");
  };
  if (const auto* inflow = std::get_if<Inflow>(&condition)) {
    constexpr std::array kProfiles{"plug", "developed", "Womersley", "parabolic"};
    return fmt::format("{}, {}", mean(inflow->flow, 1e6, "mL/s"),
                       kProfiles.at(static_cast<std::size_t>(inflow->profile)));
  }
  if (const auto* outlet = std::get_if<PressureOutlet>(&condition)) return mean(outlet->pressure, 1, "Pa");
  if (const auto* split = std::get_if<FlowSplit>(&condition)) return percent(split->share) + " of the inflow";
  return "Windkessel";
}

}  // namespace pumice
