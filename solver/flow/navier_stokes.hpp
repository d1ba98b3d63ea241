// A flow on its way through time: the lattice, what drives it, and the care of its time step and its mass.
#pragma once

#include "solver/flow/closed_parts.hpp"
#include "solver/flow/gauges.hpp"
#include "solver/flow/outlets.hpp"

namespace pumice {

class Archive;

// Its arguments must outlive it.
class NavierStokes {
 public:
  // Starts before time 0 if something must be brought in smoothly. It takes any `states` that are given, in the units
  // of the scales' time step, in place of the set-up's start. The set-up's body force may change between samples.
  NavierStokes(Backend& backend, const FlowRegion& region, const FlowSetup& setup, const FlowScales& scales,
               Buffer<CellState> states = {});

  // Samples lie a fixed time apart, which divides the period if there is one, and one of them is at time 0.
  [[nodiscard]] double sample_interval_s() const { return interval_s_; }

  // Goes to the next sample, or to the pair of steps nearest to `limit_s` if that comes first. Returns true if it is
  // then on a sample. Throws UnstableError.
  bool advance(double limit_s);

  [[nodiscard]] bool has_reached(double time_s) const { return sample_.time_s > time_s - units_.time_s; }

  [[nodiscard]] const FlowSample& sample() const { return sample_; }
  [[nodiscard]] const LatticeUnits& units() const { return units_; }
  [[nodiscard]] std::int64_t steps() const { return steps_; }
  [[nodiscard]] int shortenings() const { return shortenings_; }
  [[nodiscard]] double relaxation_time() const { return dynamics_.relaxation_time; }
  [[nodiscard]] const LatticeHealth& worst() const { return worst_; }  // since the last shortening

  // See Gauges and Outlets.
  [[nodiscard]] FrameSums make_sums(bool with_cells) const { return gauges_.make_sums(with_cells); }
  void blend(FrameSums& sums, double share) { gauges_.blend(sums, share, units_, offset_pa_); }
  std::array<double, 2> change_m_s() { return gauges_.change_m_s(units_); }
  Buffer<CellState>& states() { return gauges_.states(); }
  Outlets& outlets() { return outlets_; }

  // Leaves out the cells' states, so it must advance after it has been loaded.
  void keep(Archive& archive);

 private:
  [[nodiscard]] Moment moment_after(int pairs) const;
  void set_time_step(double at_most_s);
  void set_force(double time_s);
  void start(Buffer<CellState> states);
  void measure();
  void return_lost_mass(int steps);
  void shorten_if_needed(const LatticeHealth& before);
  [[noreturn]] void fail(const LatticeHealth& before);

  Backend& backend_;
  const FlowRegion& region_;
  const FlowSetup& setup_;
  const FlowScales& scales_;
  std::unique_ptr<FlowBoundary> boundary_;  // only while it is built
  std::unique_ptr<Lattice> lattice_;
  Walls walls_;
  Inlets inlets_;
  Outlets outlets_;
  Gauges gauges_;
  std::optional<ClosedParts> closed_parts_;  // if there are several

  double interval_s_;
  std::int64_t lead_in_;   // in intervals
  std::int64_t interval_;  // that it is in
  int pairs_ = 0;          // in an interval
  int pairs_done_ = 0;     // of this one
  std::int64_t steps_ = 0;
  int shortenings_ = 0;
  double steady_time_step_s_ = 0;  // when it had last gone a while without a shortening
  std::int64_t last_shortening_ = 0;

  LatticeUnits units_;
  Dynamics dynamics_;
  FlowSample sample_;
  LatticeHealth health_;
  LatticeHealth worst_;
  double offset_pa_ = 0;
  double expected_mass_ = 0;  // before what has left through the outlets
  double mass_error_ = 0;
};

}  // namespace pumice
