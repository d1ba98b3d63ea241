// A passive tracer on a steady flow: its breakthrough, or its dispersion in a periodic box.
#pragma once

#include "solver/checkpoint/checkpoints.hpp"
#include "solver/tracer/face_flow.hpp"
#include "solver/tracer/residence.hpp"
#include "solver/tracer/setup.hpp"

namespace pumice {

struct TracerProgress {
  std::int64_t steps = 0;
  double time_step_s = 0;
  double share_done = 0;  // a guess

  [[nodiscard]] double time_s() const { return static_cast<double>(steps) * time_step_s; }
};

// Either may throw to stop the run.
struct TracerObserver {
  std::function<void(const TracerProgress&)> on_progress = [](const TracerProgress&) {};
  // The concentration over the feed's, in the canonical order: the setup's frames, and then the last state.
  std::function<void(double time_s, std::span<const float>)> on_frame = [](double, std::span<const float>) {};
  Checkpoints* checkpoints = nullptr;
};

struct Breakthrough {
  // Concentrations over the feed's, times m^3.
  struct Balance {
    double entered = 0;
    double left = 0;
    double reacted = 0;
    double held = 0;

    [[nodiscard]] double error() const { return (left + reacted + held) / entered - 1; }
  };

  TracerProgress progress;
  bool converged = false;  // or it reached `until_s`
  double pulse_duration_s = 0;
  std::vector<Passage> curve;
  std::optional<Residence> residence;  // only if the tail is within the tolerance
  Balance balance;

  void keep(auto& archive) { archive(progress, converged, pulse_duration_s, curve, residence, balance); }
};

// Feeds a step or a pulse of concentration 1 through the ports. Throws InputError if nothing flows in, or before the
// first step if there would be too many.
Breakthrough measure_breakthrough(Backend& backend, const FaceFlow& flow, const TracerSetup& setup,
                                  const TracerObserver& observer = {});

struct Dispersion {
  struct Point {
    double time_s;
    double coefficient_m2_s;  // half the rate at which the variance of a cloud released at time 0 grows
  };

  TracerProgress progress;
  bool converged = false;
  double mean_velocity_m_s = 0;  // over the fluid
  std::vector<Point> curve;      // the last is the result
  double numerical_share = 0;    // of the spreading, that the scheme dissipates and molecular diffusion does not

  void keep(auto& archive) { archive(progress, converged, mean_velocity_m_s, curve, numerical_share); }
};

// Along an axis of a periodic flow with no ports. Parts that do not touch each other drift apart without bound, so each
// is taken in its own frame. Throws InputError before the first step if there would be too many.
Dispersion measure_dispersion(Backend& backend, const FaceFlow& flow, Axis axis, const TracerSetup& setup,
                              const TracerObserver& observer = {});

}  // namespace pumice
