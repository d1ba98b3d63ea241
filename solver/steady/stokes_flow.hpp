// Creeping flow through open pores. It chooses its own relaxation time.
#pragma once

#include "solver/steady/creeping_flow.hpp"

namespace pumice {

class StokesFlow final : public CreepingFlow {
 public:
  StokesFlow(FlowProblem& problem, const SolverOptions& options, double gain = 1);

  std::optional<PairEstimate> advance_two_steps() override;
  void read_mean_moments(std::span<const CellIndex> cells, std::span<CellMoments> moments) const override;
  void keep(Archive& archive) override;

  [[nodiscard]] Lattice& lattice() const { return lattice_; }

 private:
  void adapt_relaxation_time();

  Lattice& lattice_;
  PressureCorrection correction_;
};

}  // namespace pumice
