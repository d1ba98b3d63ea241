// A domain with grey voxels, split between the lattice and the finite volumes of kernels/darcy.h.
#pragma once

#include "kernels/arrays.hpp"
#include "solver/steady/flow_problem.hpp"

namespace pumice {

// Below this permeability, in voxels squared, a Brinkman layer is thinner than a fifth of a voxel, and a voxel obeys
// Darcy's law alone.
inline constexpr double kDarcyPermeability = 1.0 / 32;
inline bool is_darcy(const GreyPhase& phase) { return phase.permeability_voxel2 < kDarcyPermeability; }

// The even relaxation time less 1/2 of a Brinkman cell, over that of open fluid. At the magic parameter 3/16 it cancels
// the viscosity that the drag adds on the lattice.
constexpr double brinkman_stretch(double inverse_permeability) {
  return (8 + 2 * inverse_permeability) / (8 + inverse_permeability);
}

// The nodes are the lattice's groups and then the Darcy voxels, both in the order of their aggregates. The aggregates
// are the lattice's pieces, and then the connected Darcy voxels of one phase in each block of 2 x 2 x 2.
struct GreyMesh {
  explicit GreyMesh(const FlowProblem& problem);

  struct Group {
    float cells;
    float inverse_permeability;  // 0 in open fluid
  };

  // The aggregates, joined by the lattice's links and by the faces' conductances times `face_weight`.
  [[nodiscard]] Graph graph(double face_weight) const;
  [[nodiscard]] HostArray<float> anchors(double face_weight) const;

  FlowDomain lattice;
  std::vector<IrregularLink> links;
  HostArray<PieceIndex> group_of_cell;  // of the lattice
  HostArray<Group> groups;
  double pore_area = 0;  // about the permeability of the lattice's pores, over their porosity

  HostArray<u32> node_of_cell;  // of the problem
  HostArray<kernels::Stencil> stencils;
  HostArray<float> resistance;
  HostArray<u32> aggregate;   // these three by node
  HostArray<u32> first_node;  // of each aggregate, and one more
};

}  // namespace pumice
