// A case's representative-volume series, from its plan to its files.
#pragma once

#include "solver/run/permeability/sample.hpp"
#include "solver/run/study.hpp"

namespace pumice {

// Does nothing if the case asks for no series. Its arguments must outlive it.
class SubVolumeRun {
 public:
  // Throws InputError.
  SubVolumeRun(const Case& input, const PreparedSample& sample);

  // For `pumice check`.
  [[nodiscard]] std::string plan_line() const;

  // From the progress of the whole sample's solve to that of the run.
  [[nodiscard]] RunProgress with_cubes_to_come(RunProgress progress) const;

  // The record has the whole sample's result.
  void solve_and_write(const Run& run, const OutputFolder& folder, PermeabilityRecord& record) const;

 private:
  // Of the run's voxels, those that are solved before a cube.
  [[nodiscard]] double share_before(std::size_t size, std::size_t cube) const;

  const PreparedSample* sample_;
  std::vector<Blocks> plan_;
};

}  // namespace pumice
