// Flows through a bed at one velocity after another, each from the solution before it.
#pragma once

#include "solver/studies/bed.hpp"

namespace pumice {

// At this the collision's two relaxation times have the product 1/4, as they do in the permeability study.
double true_time_step_s(const PackedSpan& span, const BedFluid& fluid);

// A flow as it was left, or as it is expected.
struct BedGuess {
  double velocity_m_s = 0;
  double gradient_pa_m = 0;
  double peak_speed_m_s = 0;
  double time_step_s = 0;  // if it is expected, 0 leaves the choice open
};

struct BedSolution {
  BedPoint point;  // with the lattice's drag still in it
  double time_step_s = 0;
  HostArray<FlowCell> cells;

  void keep(auto& archive) {
    archive(point, time_step_s);
    archive.by_cell(cells);
  }
};

struct BedTask {
  double velocity_m_s;
  double tolerance;
  double time_step_s = 0;  // 0 leaves the choice open
  bool wants_cells = false;
};

// Its arguments must outlive it. In a tube `weights` are the span's gradient weights.
class BedFlows {
 public:
  BedFlows(Backend& backend, const PackedSpan& span, const BedOptions& options, const Buffer<float>& weights,
           Checkpoints* checkpoints)
      : backend_(backend), span_(span), options_(options), weights_(weights), checkpoints_(checkpoints) {}

  BedSolution solve(const BedTask& task, const std::function<void(const BedPoint&)>& on_progress);

  void keep(auto& archive) {
    archive(last_);
    archive.by_cell(states_);
  }

 private:
  Backend& backend_;
  const PackedSpan& span_;
  const BedOptions& options_;
  const Buffer<float>& weights_;
  Checkpoints* checkpoints_;
  std::optional<BedGuess> last_;
  Buffer<CellState> states_;  // the last flow's, until the next one takes them
};

}  // namespace pumice
