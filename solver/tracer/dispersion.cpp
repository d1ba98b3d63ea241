// The dispersion coefficient of a periodic flow: the closure problem is stepped until it is steady.
#include <algorithm>

#include "platform/errors.hpp"
#include "solver/checkpoint/archive.hpp"
#include "solver/tracer/tracer.hpp"
#include "solver/tracer/transport.hpp"

namespace pumice {
namespace {

constexpr std::int64_t kStepsPerReport = 256;
// The samples lie a sixteenth of the time apart, so a window spans about the last third of the time before its end.
constexpr std::int64_t kTimeOverInterval = 16;
constexpr std::size_t kWindow = 7;

// The mean velocity of each part, in cells a second.
std::vector<double> part_velocities(const FaceFlow& flow, Axis axis) {
  std::vector<double> velocities(flow.parts.count);
  std::vector<double> volumes(flow.parts.count);
  for (std::size_t cell = 0; cell < flow.cells; ++cell) {
    velocities[flow.parts.of_node[cell]] += flow.outflow(cell, 2 * axis);
    ++volumes[flow.parts.of_node[cell]];
  }
  for (auto* sums : {&velocities, &volumes}) team::combine(*sums, team::Combine::sum);
  std::ranges::transform(velocities, volumes, velocities.begin(), std::divides());
  return velocities;
}

// What a pipe of the pores' hydraulic diameter needs to mix across.
double least_mixing_time_s(const FaceFlow& flow, const TracerSetup& setup) {
  double wall_faces = 0;
  for (std::size_t cell = 0; cell < flow.cells; ++cell) {
    for (int face = 0; face < FaceFlow::kFaces; ++face) wall_faces += flow.neighbour(cell, face) == cell ? 1 : 0;
  }
  const double diameter_m = 4 * flow.volume / (1 + team::sum(wall_faces)) * flow.spacing_m;
  return 0.05 * diameter_m * diameter_m / setup.diffusivity_m2_s;
}

// Relative: the change in the last window, or what is still to come if each window's is the same share of the last's.
double change_to_come(std::span<const Dispersion::Point> curve, double tolerance) {
  if (curve.size() <= 4 * kWindow) return 1;
  const auto range = [&](std::span<const Dispersion::Point> window) {
    const auto [least, most] = std::ranges::minmax(window, {}, &Dispersion::Point::coefficient_m2_s);
    return (most.coefficient_m2_s - least.coefficient_m2_s) / std::abs(curve.back().coefficient_m2_s);
  };
  const double last = range(curve.last(kWindow + 1));
  const double before = range(curve.last(2 * kWindow + 1).first(kWindow + 1));
  if (last < tolerance / 30) return last;
  return last < before ? last * std::max(1.0, last / (before - last)) : 1;
}

}  // namespace

Dispersion measure_dispersion(Backend& backend, const FaceFlow& flow, Axis axis, const TracerSetup& setup,
                              const TracerObserver& observer) {
  Transport transport(backend, flow, setup);
  transport.require_steps_for(least_mixing_time_s(flow, setup), setup);
  Dispersion result;
  TracerProgress& progress = result.progress;
  progress.time_step_s = transport.time_step_s();

  const std::vector<double> velocities = part_velocities(flow, axis);
  HostArray<float> drifts(flow.cells);
  for (std::size_t cell = 0; cell < flow.cells; ++cell) {
    const double velocity = velocities[flow.parts.of_node[cell]];
    drifts[cell] = static_cast<float>(velocity * progress.time_step_s);
    result.mean_velocity_m_s += velocity * flow.spacing_m / flow.volume;
  }
  result.mean_velocity_m_s = team::sum(result.mean_velocity_m_s);
  if (result.mean_velocity_m_s == 0) {
    throw InputError("No fluid passes from cell to cell along the axis. The box must be at least 2 cells long.");
  }
  const Buffer<float> drift(backend, drifts);

  const double to_m2_s = flow.spacing_m * flow.spacing_m / progress.time_step_s / flow.volume;
  std::int64_t next_sample = 0;
  const Kept kept(observer.checkpoints, "dispersion",
                  [&](Archive& archive) { archive(result, next_sample, transport); });
  while (!result.converged && progress.steps < setup.max_steps) {
    if (progress.steps == next_sample) {
      next_sample = std::min(progress.steps + 2 + progress.steps / kTimeOverInterval, setup.max_steps);
    }
    while (progress.steps < next_sample) {
      if (progress.steps % kStepsPerReport == 0) kept.safe_point();
      transport.step_closure(axis, drift);
      if (++progress.steps % kStepsPerReport != 0) continue;
      backend.finish();
      observer.on_progress(progress);
    }
    const auto [flux, dissipation] = transport.closure_sums(axis, drift);
    result.curve.push_back({progress.time_s(), flux * to_m2_s});
    result.numerical_share = 1 - dissipation / flux;
    const double change = change_to_come(result.curve, setup.tolerance);
    result.converged = change <= setup.tolerance;
    progress.share_done = std::clamp(std::log(change) / std::log(setup.tolerance), 0.02, 1.0);
  }
  return result;
}

}  // namespace pumice
