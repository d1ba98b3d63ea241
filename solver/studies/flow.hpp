// The flow study: steady or pulsatile Navier-Stokes flow through a region.
#pragma once

#include "solver/checkpoint/checkpoints.hpp"
#include "solver/flow/measures.hpp"
#include "solver/flow/setup.hpp"

namespace pumice {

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
  // Before time 0, while the flow is set in motion.
  std::function<void(const FlowProgress&)> on_lead_in = [](const FlowProgress&) {};
  std::function<void(FlowFrame&&)> on_frame{};  // each frame_interval_s
  bool wants_cells = true;                      // in frames and means
  Checkpoints* checkpoints = nullptr;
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
  std::size_t peak_device_bytes = 0;
  std::vector<std::string> notes;

  void keep(auto& archive) {
    archive(converged, progress, shortenings, relaxation_time, peak_lattice_speed, density_variation, last, last_frame,
            means, peak_device_bytes, notes);
  }
};

// In this process.
std::size_t flow_device_bytes(const FlowRegion& region, Precision precision);
void require_flow_memory(const Backend& backend, const FlowRegion& region, Precision precision);

// Both throw InputError for conditions that contradict each other or the region.
FlowPlan plan_flow(const FlowRegion& region, const FlowSetup& setup);

// Throws UnstableError, with the time, the place and a spacing that would do.
FlowResult simulate_flow(Backend& backend, const FlowRegion& region, const FlowSetup& setup,
                         const FlowObserver& observer = {});

}  // namespace pumice
