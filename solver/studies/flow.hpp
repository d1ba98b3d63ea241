// The flow study: steady or pulsatile Navier-Stokes flow through a region. All in SI units.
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

// What is measured some hundreds of times in a cycle, or while a flow settles.
struct FlowSample {
  struct AtOpening {
    double flow_m3_s;  // positive into the region
    double pressure_pa;
  };
  struct AtProbe {
    Vector3 velocity_m_s;
    double pressure_pa;
  };

  double time_s = 0;
  std::vector<AtOpening> openings;
  std::vector<AtProbe> probes;
  std::vector<Vector3> wall_forces_n;  // of the fluid on each of the region's walls
  double kinetic_energy_j = 0;
  double dissipation_w = 0;
  double peak_speed_m_s = 0;
};

struct FlowCell {
  float velocity_m_s[3];
  float pressure_pa;
  float shear_rate_per_s;
};

// At a point of the region's surface. The stress is what the fluid exerts along the wall.
struct WallFlow {
  float shear_stress_pa[3];
  float pressure_pa;
};

struct FlowFrame {
  double time_s = 0;
  HostArray<FlowCell> cells;  // in the canonical order; empty unless the observer wants them
  HostArray<WallFlow> wall;
};

struct FlowMeans {
  double from_s = 0;
  double to_s = 0;
  FlowSample sample;          // the mean of each member, but the largest peak speed
  FlowFrame frame;            // the mean of each member
  HostArray<float> tawss_pa;  // the mean magnitude of the shear stress, at each point of the surface
};

struct FlowProgress {
  double time_s;
  std::int64_t steps;
  double time_step_s;
  int cycles;                    // that are complete
  std::optional<double> change;  // the newest figure that the tolerance is held against
};

// Any of these may throw to stop the run.
struct FlowObserver {
  std::function<void(const FlowSample&, const FlowProgress&)> on_sample{};
  std::function<void(FlowFrame&&)> on_frame{};  // each frame_interval_s
  bool wants_cells = true;                      // in frames and means
};

// The lattice that a run starts with.
struct FlowPlan {
  double time_step_s;
  double relaxation_time;  // at high shear
  double expected_peak_speed_m_s;
  std::optional<double> period_s;
  std::size_t device_bytes;
};

struct FlowResult {
  bool converged = false;  // or, for Until::time, finished
  FlowProgress progress{};
  int shortenings = 0;  // of the time step
  double relaxation_time = 0;
  double peak_lattice_speed = 0;  // these two since the last shortening
  double density_variation = 0;
  FlowSample last;
  FlowFrame last_frame;
  std::optional<FlowMeans> means;  // absent for Until::steady
  double setup_seconds = 0;
  double solve_seconds = 0;
  double cell_updates = 0;
  std::vector<std::string> notes;
};

// Both throw InputError for conditions that contradict each other or the region.
FlowPlan plan_flow(const FlowRegion& region, const FlowSetup& setup);

// Throws UnstableError, with the time, the place and a spacing that would do.
FlowResult simulate_flow(Backend& backend, const FlowRegion& region, const FlowSetup& setup,
                         const FlowObserver& observer = {});

}  // namespace pumice
