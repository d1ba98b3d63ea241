// The bed study: the pressure gradient through a packed bed at each of several superficial velocities.
#pragma once

#include <functional>

#include "backends/backend.hpp"
#include "solver/checkpoint/checkpoints.hpp"
#include "solver/studies/bed_laws.hpp"
#include "solver/studies/packed_span.hpp"

namespace pumice {

struct BedOptions {
  BedFluid fluid{};
  std::vector<double> velocities_m_s{};  // rising
  double tolerance = 1e-3;               // a gradient that changes by less is steady
  double confidence = 5e-3;              // the half-width to reach for one that is not
  std::int64_t max_steps = 2'000'000;    // for each velocity
  Precision precision = Precision::float32;
  double peak_lattice_speed = 0.1;
};

enum class BedState : std::uint8_t { steady, averaged, not_converged };

struct BedPoint {
  double velocity_m_s = 0;
  double gradient_pa_m = 0;
  BedState state = BedState::not_converged;
  std::optional<double> half_width_pa_m{};  // of the 95% confidence interval, unless it is steady
  std::optional<double> drop_pa{};          // from a tube's inlet to its outlet
  double lattice_drag_pa_m = 0;             // what the relaxation time added to the gradient, and was taken off
  std::int64_t steps = 0;
  double time_s = 0;
  double relaxation_time = 0;
  double peak_speed_m_s = 0;
  std::vector<double> ring_velocities_m_s{};  // in a tube

  void keep(auto& archive) {
    archive(velocity_m_s, gradient_pa_m, state, half_width_pa_m, drop_pa, lattice_drag_pa_m, steps, time_s,
            relaxation_time, peak_speed_m_s, ring_velocities_m_s);
  }
};

// These may throw to stop the run.
struct BedObserver {
  std::function<void(const BedPoint&)> on_progress = [](const BedPoint&) {};
  // The flow in the cells is steady, or a mean over time. In a periodic box its pressure includes the mean gradient.
  std::function<void(const BedPoint&, std::span<const FlowCell>)> on_point = [](const BedPoint&, auto) {};
  bool wants_cells = false;
  Checkpoints* checkpoints = nullptr;
};

// The mean speed in the pores times the spacing, over the kinematic viscosity.
double cell_reynolds(const PackedSpan& span, const BedFluid& fluid, double velocity_m_s);

// Throws InputError, with a spacing that would do, for a velocity that the lattice cannot carry.
void check_bed_resolution(const PackedSpan& span, const BedOptions& options);

// Throws UnstableError.
std::vector<BedPoint> measure_bed(Backend& backend, const PackedSpan& span, const BedOptions& options,
                                  const BedObserver& observer = {});

}  // namespace pumice
