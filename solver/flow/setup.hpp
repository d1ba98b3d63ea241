// What drives a flow, and when it is done. All in SI units.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "backends/device.hpp"
#include "geometry/regions/flow_region.hpp"
#include "solver/flow/inflow_profile.hpp"
#include "solver/flow/rheology.hpp"

namespace pumice {

struct Inflow {
  Waveform flow;  // positive into the region
  ProfileKind profile = ProfileKind::womersley;
};

struct PressureOutlet {
  Waveform pressure;
};

// A share of what enters through the Inflow openings.
struct FlowSplit {
  double share;
};

// p = proximal Q + p_c, where capacitance dp_c/dt = Q - (p_c - venous_pressure) / distal, for the outflow Q.
struct Windkessel {
  double proximal;
  double capacitance;
  double distal;
  double venous_pressure = 0;
};

using OpeningCondition = std::variant<Inflow, PressureOutlet, FlowSplit, Windkessel>;

// A wall that slides along itself, at velocity + angular_velocity x (position - centre).
struct MovingWall {
  std::size_t wall;  // in FlowRegion::walls
  Vector3 velocity{};
  Vector3 angular_velocity{};
  Vector3 centre{};

  [[nodiscard]] Vector3 velocity_at(const Vector3& position) const {
    return velocity + cross(angular_velocity, position - centre);
  }
};

enum class Until : std::uint8_t { steady, periodic, time };

struct StopRule {
  Until until = Until::steady;
  double time_s = 0;        // for Until::time
  double tolerance = 1e-3;  // of the velocity field: its distance from the steady one, or its change over a cycle
  int max_cycles = 20;
  std::optional<std::int64_t> max_steps{};
};

struct FlowSetup {
  double density_kg_m3 = 0;
  Rheology rheology;
  std::vector<OpeningCondition> openings{};  // one for each of the region's
  std::vector<MovingWall> moving_walls{};
  Vector3 body_force_pa_m{};
  Waveform body_force_factor{1};
  // The velocity and pressure at the start. Without them the fluid starts at rest, and is set in motion smoothly.
  std::function<std::pair<Vector3, double>(const Vector3& position_m)> initial{};
  StopRule stop{};
  Precision precision = Precision::float32;  // not float16. The region's directions pick the collision.
  double smagorinsky_constant = 0;
  double peak_lattice_speed = 0.1;
  std::vector<Vector3> probes_m{};
  std::optional<double> frame_interval_s{};
  double means_from_s = 0;  // for Until::time with no waveform; otherwise means are over the last whole cycle
};

}  // namespace pumice
