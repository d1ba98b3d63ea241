// Creeping flow through open and grey voxels. docs/grey-voxels.md has the method.
#pragma once

#include "solver/steady/creeping_flow.hpp"
#include "solver/steady/grey_mesh.hpp"

namespace pumice {

class GreyFlow final : public CreepingFlow {
 public:
  GreyFlow(FlowProblem& problem, const SolverOptions& options, double gain = 1);

  std::optional<PairEstimate> advance_two_steps() override;
  void read_mean_moments(std::span<const CellIndex> cells, std::span<CellMoments> moments) const override;
  void keep(Archive& archive) override;

 private:
  // From rest. The multigrid's weights depend on the relaxation time, so a new one needs a new start.
  void start(std::optional<double> relaxation_time);
  void adapt_relaxation_time();
  void make_lattice(const GreyMesh& mesh);
  HostArray<double> bring_to_rest(const GreyMesh& mesh);
  void describe_groups(const GreyMesh& mesh, std::span<const double> masses);

  Backend& backend_;
  kernels::Seepage seepage_{};
  std::unique_ptr<Lattice> lattice_;  // none if every voxel obeys Darcy's law
  std::size_t lattice_cell_count_ = 0;
  std::size_t lattice_pieces_ = 0;
  std::size_t lattice_total_count_ = 0;  // this and the next over all processes
  bool has_darcy_voxels_ = false;
  std::optional<DeviceHalo> halo_;     // of the nodes
  HostArray<CellIndex> lattice_cell_;  // for each cell of the problem, or kNoCell
  HostArray<u32> node_of_cell_;
  std::optional<Multigrid> multigrid_;

  Buffer<float> media_;  // a GroupMedium for each group
  PieceSums mass_;
  Buffer<kernels::GroupState> groups_;

  Buffer<kernels::Stencil> stencils_;  // these by node
  Buffer<float> resistance_, node_gain_;
  Buffer<double> density_, corrected_;
  Buffer<u32> aggregate_;

  Buffer<u32> first_node_;  // these by aggregate
  Buffer<float> correction_, solution_before_, delayed_gain_;
  Buffer<float> mobility_;  // by piece of the lattice
};

// Whether the tightest voxels would amplify the rounding of float32 too much.
bool grey_needs_float64(const PoreSpace& pores);

// The same for a field within the tolerance, which asks for more.
bool grey_field_needs_float64(const FlowProblem& problem, double tolerance);

}  // namespace pumice
