// A domain with grey voxels, split between the lattice and the finite volumes of kernels/darcy.h.
#pragma once

#include "kernels/arrays.hpp"
#include "solver/steady/flow_problem.hpp"

namespace pumice {

// A phase obeys Darcy's law alone in this share of the box's planes along the axis: all if it is tight, and none if it
// is loose. Each rule has errors of its own, so changing all voxels at once would make the result step.
double darcy_share(const GreyPhase& phase);

// The nodes are the lattice's groups and then the Darcy voxels, both in the order of their aggregates. The aggregates
// are the lattice's pieces, and then the connected Darcy voxels of one phase in each brick. Each ghost cell is a
// ghost node.
struct GreyMesh {
  explicit GreyMesh(const FlowProblem& problem);

  struct Group {
    float cells;
    float inverse_permeability;  // 0 in open fluid
    float stretch;               // of the even relaxation time less 1/2
  };

  // For each held piece of the lattice: 1, or less if drag holds back all its cells, as it does in a Darcy voxel.
  [[nodiscard]] HostArray<float> mobilities(double viscosity) const;

  // The aggregates, joined by the lattice's links times the mobility, and the faces' conductances times `face_weight`.
  [[nodiscard]] Graph graph(std::span<const float> mobilities, double face_weight) const;
  [[nodiscard]] HostArray<float> anchors(std::span<const float> mobilities, double face_weight) const;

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
  Halo node_halo;
  Halo aggregate_halo;
  std::vector<u32> aggregate_of_ghost;  // by ghost piece of the lattice
};

}  // namespace pumice
