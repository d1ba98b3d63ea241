// Splits a domain between the lattice and the finite volumes, and numbers their nodes.
#include "solver/steady/grey_mesh.hpp"

#include <cmath>
#include <numeric>

#include "geometry/adjacency.hpp"
#include "platform/threads.hpp"
#include "solver/steady/coarsening.hpp"

namespace pumice {
namespace {

constexpr std::size_t kPiecesPerTask = 512;
constexpr std::size_t kNodesPerTask = 16384;

// In voxels squared. Up to it a Brinkman layer is under a fifth of a voxel thick. The lattice takes over by twice that.
constexpr double kDarcyPermeability = 1.0 / 32;

// See let_slip. At 1 a wide channel would be exact, and a slit of six voxels 5% slow.
constexpr float kSlipFactor = 1.5;

// The even relaxation time less 1/2 of a Brinkman cell, over that of open fluid. At the magic parameter 3/16 it makes
// a flat layer's deficit of flow, and the slip along it, exact at any permeability.
float brinkman_stretch(double inverse_permeability) { return static_cast<float>(1 + inverse_permeability / 8); }

// Makes those of `voxels` solid that lie in the first so many planes along an axis.
void remove_first_planes(Mask& mask, const Mask& voxels, Axis axis, int planes) {
  Int3 end = mask.size();
  end[axis] = planes;
  mask.for_each_plane([&](int z) {
    if (z >= end[kZ]) return;
    for (int y = 0; y < end[kY]; ++y) {
      for (int x = 0; x < end[kX]; x += 64)
        mask.row(y, z)[x / 64] &= ~(voxels.row(y, z)[x / 64] & ~u64{0} >> std::max(0, x + 64 - end[kX]));
    }
  });
}

// The lattice takes the domain's voxels that are open, or loose enough.
FlowDomain lattice_domain(const FlowProblem& problem) {
  Mask mask = problem.pores().mask();
  for (const GreyPhase& phase : problem.pores().grey()) {
    const Axis axis = problem.axis();
    const auto planes = static_cast<int>(std::lround(darcy_share(phase) * mask.size()[axis]));
    if (planes > 0) remove_first_planes(mask, phase.voxels, axis, planes);
  }
  const Linking& linking = problem.cells().linking();
  const Cells all =
      team::size() > 1 ? Cells(mask, problem.cells().parts(), linking) : Cells(mask, Ordering::morton, linking);
  HostArray<PieceIndex> kept;
  for (PieceIndex p = 0; p < all.held_pieces().size(); ++p) {
    const Piece& piece = all.held_pieces()[p];
    if ((problem.cells().brick(piece.origin).voxels & piece.voxels) != 0) kept.push_back(p);
  }
  Cells cells(all, kept);
  Graph graph = piece_graph(cells);
  return {std::move(cells), std::move(graph), {}};
}

// From the centre of a lattice cell to a face with a Darcy voxel. The exchange is a source in the cell, which puts its
// pressure too high by a viscous stress and too low by part of its drag. What passes straight through to another Darcy
// voxel leaves no source. This makes layers in series exact.
float contact_resistance(const GreyMesh::Group& group, const kernels::Stencil& faces) {
  for (int k = 0; k < 6; k += 2) {
    if (faces.neighbour[k] != WALL_NODE && faces.neighbour[k + 1] != WALL_NODE) return group.inverse_permeability / 2;
  }
  return 0.75F * group.inverse_permeability - 2 * group.stretch;
}

// Where the share of each item starts, and where the last ends.
template <class CountOf>
HostArray<u32> starts_of(std::size_t items, std::size_t first, const CountOf& count_of) {
  HostArray<u32> starts(items + 1);
  starts[0] = static_cast<u32>(first);
  parallel_for(items, kPiecesPerTask, [&](std::size_t i) { starts[i + 1] = count_of(i); });
  std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
  return starts;
}

class Builder {
 public:
  Builder(const FlowProblem& problem, GreyMesh& mesh)
      : problem_(problem), cells_(problem.cells()), lattice_(mesh.lattice.cells), mesh_(mesh) {
    for (const GreyPhase& phase : problem.pores().grey()) in_phase_.emplace_back(phase.voxels, cells_);
  }

  void build() {
    find_contacts();
    const std::span pieces = lattice_.pieces();
    mesh_.first_node = starts_of(pieces.size(), 0, [&](std::size_t p) {
      u32 count = 0;
      for_each_group(p, [&](VoxelBits, double) { ++count; });
      return count;
    });
    const HostArray<u32> first_aggregate = starts_of(cells_.pieces().size(), pieces.size(), [&](std::size_t p) {
      u32 count = 0;
      for_each_darcy_aggregate(p, [&](VoxelBits, double) { ++count; });
      return count;
    });
    const HostArray<u32> first_darcy = starts_of(cells_.pieces().size(), mesh_.first_node.back(), [&](std::size_t p) {
      const Piece& piece = cells_.pieces()[p];
      return std::popcount(piece.voxels & ~lattice_.brick(piece.origin).voxels);
    });

    mesh_.groups.resize(first_darcy.front());
    mesh_.group_of_cell.resize(lattice_.count());
    mesh_.node_of_cell.resize(cells_.held_count());
    mesh_.stencils.resize(first_darcy.back());
    mesh_.resistance.resize(first_darcy.back() + cells_.held_count() - cells_.count(), 0);
    mesh_.aggregate.resize(mesh_.resistance.size());
    mesh_.first_node.resize(first_aggregate.back() + 1);
    mesh_.first_node.back() = first_darcy.back();
    parallel_for(pieces.size(), kPiecesPerTask, [&](PieceIndex p) { number_groups(p); });
    parallel_for(cells_.pieces().size(), kPiecesPerTask,
                 [&](std::size_t p) { number_darcy_voxels(p, first_aggregate[p], first_darcy[p]); });
    number_ghosts();
    parallel_for(cells_.pieces().size(), kPiecesPerTask, [&](std::size_t p) {
      for_each_cell(cells_.pieces()[p], [&](CellIndex cell, const Int3& voxel) { join(cell, voxel); });
    });
    mesh_.node_halo.refresh(mesh_.resistance);
    parallel_for(mesh_.groups.size(), kNodesPerTask, [&](std::size_t group) { let_slip(group); });
    mesh_.node_halo.refresh(mesh_.resistance);
    estimate_pore_area();
  }

 private:
  // Through face k. It is outside the box only if that is sealed.
  [[nodiscard]] Int3 beside(const Int3& voxel, int k) const {
    const Int3 next = neighbour_of(voxel, k + 1);
    return problem_.boundaries() == Boundaries::periodic ? wrapped(next, cells_.box()) : next;
  }

  [[nodiscard]] bool is_end(const Int3& voxel) const {
    return voxel[problem_.axis()] < 0 || voxel[problem_.axis()] == cells_.box()[problem_.axis()];
  }

  void find_contacts() {
    contacts_.resize(lattice_.pieces().size());
    walls_.resize(contacts_.size());
    parallel_for(contacts_.size(), kPiecesPerTask, [&](std::size_t p) {
      contacts_[p] = walls_[p] = 0;
      for_each_cell(lattice_.pieces()[p], [&](CellIndex, const Int3& voxel) {
        for (int k = 0; k < 6; ++k) {
          const Int3 next = beside(voxel, k);
          if (lattice_.contains(next) || is_end(next)) continue;
          ++walls_[p];
          if (cells_.contains(next)) contacts_[p] |= VoxelBits{1} << bit_of(voxel);
        }
      });
    });
  }

  // Calls body(voxels, inverse permeability) for each group of a piece of the lattice.
  template <class Body>
  void for_each_group(std::size_t p, const Body& body) const {
    const auto split = [&](VoxelBits voxels, double inverse_permeability) {
      if ((voxels & ~contacts_[p]) != 0) body(voxels & ~contacts_[p], inverse_permeability);
      for_each_bit(voxels & contacts_[p], [&](int bit) { body(VoxelBits{1} << bit, inverse_permeability); });
    };
    const Piece& piece = lattice_.pieces()[p];
    VoxelBits open = piece.voxels;
    for (auto in_phase = in_phase_.begin(); const GreyPhase& phase : problem_.pores().grey()) {
      const MaskAtCells& voxels_of = *in_phase++;
      if (darcy_share(phase) == 1) continue;
      const VoxelBits voxels = open & voxels_of(piece);
      split(voxels, 1 / phase.permeability_voxel2);
      open ^= voxels;
    }
    split(open, 0);
  }

  // Calls body(voxels, permeability) for each in a piece of the problem.
  template <class Body>
  void for_each_darcy_aggregate(std::size_t p, const Body& body) const {
    const Piece& piece = cells_.pieces()[p];
    const VoxelBits off_lattice = piece.voxels & ~lattice_.brick(piece.origin).voxels;
    for (auto in_phase = in_phase_.begin(); const GreyPhase& phase : problem_.pores().grey()) {
      const MaskAtCells& voxels_of = *in_phase++;
      if (darcy_share(phase) == 0) continue;
      for_each_connected(off_lattice & voxels_of(piece),
                         [&](VoxelBits part) { body(part, phase.permeability_voxel2); });
    }
  }

  void number_groups(PieceIndex p) {
    const Piece& piece = lattice_.pieces()[p];
    const Piece& whole = cells_.pieces()[cells_.piece_at(voxel_of(piece.origin, std::countr_zero(piece.voxels)))];
    u32 node = mesh_.first_node[p];
    for_each_group(p, [&](VoxelBits voxels, double inverse_permeability) {
      for_each_bit(voxels,
                   [&](int bit) { mesh_.group_of_cell[piece.cell(bit)] = mesh_.node_of_cell[whole.cell(bit)] = node; });
      mesh_.groups[node] = {static_cast<float>(std::popcount(voxels)), static_cast<float>(inverse_permeability),
                            brinkman_stretch(inverse_permeability)};
      std::ranges::fill(mesh_.stencils[node].neighbour, WALL_NODE);
      mesh_.aggregate[node++] = p;
    });
  }

  void number_darcy_voxels(std::size_t p, u32 aggregate, u32 node) {
    for_each_darcy_aggregate(p, [&](VoxelBits voxels, double permeability) {
      mesh_.first_node[aggregate] = node;
      for_each_bit(voxels, [&](int bit) {
        mesh_.node_of_cell[cells_.pieces()[p].cell(bit)] = node;
        mesh_.resistance[node] = static_cast<float>(0.5 / permeability);
        std::ranges::fill(mesh_.stencils[node].neighbour, WALL_NODE);
        mesh_.aggregate[node++] = aggregate;
      });
      ++aggregate;
    });
  }

  void number_ghosts() {
    Halo& halo = mesh_.node_halo = cells_.cell_halo();
    halo.own = mesh_.stencils.size();
    for (u32& cell : halo.sent) cell = mesh_.node_of_cell[cell];
    std::iota(mesh_.node_of_cell.begin() + static_cast<std::ptrdiff_t>(cells_.count()), mesh_.node_of_cell.end(),
              static_cast<u32>(halo.own));
    mesh_.aggregate_halo = grouped(halo, mesh_.first_node.size() - 1, mesh_.aggregate);
    for (const Piece& ghost : lattice_.held_pieces().subspan(lattice_.pieces().size())) {
      const CellIndex cell = cells_.cell_at(voxel_of(ghost.origin, std::countr_zero(ghost.voxels)));
      mesh_.aggregate_of_ghost.push_back(mesh_.aggregate[mesh_.node_of_cell[cell]]);
    }
  }

  // Of a Darcy voxel: the thickness of a Brinkman layer, and the slip length.
  [[nodiscard]] float root_permeability(u32 node) const { return std::sqrt(0.5F / mesh_.resistance[node]); }

  // Enters the faces that have a Darcy voxel on at least one side. A solid wall takes a Brinkman layer from one.
  void join(CellIndex cell, const Int3& voxel) {
    const u32 node = mesh_.node_of_cell[cell];
    const bool on_lattice = node < mesh_.groups.size();
    if (on_lattice && mesh_.groups[node].cells > 1) return;
    const float layer = on_lattice ? 0 : root_permeability(node);
    for (int k = 0; k < 6; ++k) {
      const Int3 next = beside(voxel, k);
      if (on_lattice && lattice_.contains(next)) continue;
      if (const CellIndex other = cells_.cell_at(next); other != kNoCell) {
        mesh_.stencils[node].neighbour[k] = mesh_.node_of_cell[other];
      } else if (!on_lattice && is_end(next)) {
        mesh_.stencils[node].neighbour[k] = END_NODE;
      } else if (!on_lattice) {
        mesh_.resistance[node] /= 1 - layer;
      }
    }
  }

  // Fluid slips along a grey wall by the root of its permeability, but the lattice sees a Darcy voxel as a no-slip
  // wall. A thinner fluid in the cell beside it gives the same velocity one voxel out.
  void let_slip(std::size_t node) {
    GreyMesh::Group& group = mesh_.groups[node];
    float slip = 0;
    for (const u32 other : mesh_.stencils[node].neighbour) {
      if (other != WALL_NODE) slip += kSlipFactor * root_permeability(other);
    }
    group.stretch /= 1 + slip * group.stretch;
    mesh_.resistance[node] = contact_resistance(group, mesh_.stencils[node]);
  }

  // As for a slit of the same surface, beside the mean drag.
  void estimate_pore_area() {
    if (lattice_.total_count() == 0) return;
    const auto volume = static_cast<double>(lattice_.total_count());
    double drag = 0;
    for (const GreyMesh::Group& group : mesh_.groups) drag += group.cells * group.inverse_permeability / volume;
    const double surface = team::sum(std::accumulate(walls_.begin(), walls_.end(), 0.0)) / volume;
    const double widest = std::ranges::max(cells_.box());
    mesh_.pore_area = 1 / std::max(3 * surface * surface + team::sum(drag), 12 / (widest * widest));
  }

  const FlowProblem& problem_;
  const Cells& cells_;
  const Cells& lattice_;
  GreyMesh& mesh_;
  std::vector<MaskAtCells> in_phase_;
  HostArray<VoxelBits> contacts_;  // by piece of the lattice: the cells that touch a Darcy voxel
  HostArray<u32> walls_;           // and its faces towards those or the solid
};

// Calls body(other node, conductance) for the faces of an aggregate's nodes.
template <class Body>
void for_each_face(const GreyMesh& mesh, std::size_t aggregate, const Body& body) {
  for (u32 node = mesh.first_node[aggregate]; node < mesh.first_node[aggregate + 1]; ++node) {
    for (const u32 other : mesh.stencils[node].neighbour) {
      if (other != WALL_NODE) body(other, kernels::face_conductance(mesh.resistance.data(), node, other));
    }
  }
}

}  // namespace

double darcy_share(const GreyPhase& phase) {
  return std::clamp(std::log2(2 * kDarcyPermeability / phase.permeability_voxel2), 0.0, 1.0);
}

GreyMesh::GreyMesh(const FlowProblem& problem)
    : lattice(lattice_domain(problem)),
      links(problem.boundaries() == Boundaries::periodic ? periodic_links(lattice.cells)
                                                         : pressure_links(lattice.cells, problem.axis())) {
  Builder(problem, *this).build();
}

HostArray<float> GreyMesh::mobilities(double viscosity) const {
  HostArray<float> values(lattice.cells.held_pieces().size());
  parallel_for(lattice.cells.pieces().size(), kNodesPerTask, [&](std::size_t p) {
    const std::span own = std::span(groups).subspan(first_node[p], first_node[p + 1] - first_node[p]);
    const double friction = viscosity * std::ranges::min(own, {}, &Group::inverse_permeability).inverse_permeability;
    values[p] = static_cast<float>(1 / std::clamp(1.5 * friction, 1.0, 8.0));
  });
  lattice.cells.piece_halo().refresh(values);
  return values;
}

Graph GreyMesh::graph(std::span<const float> mobilities, double face_weight) const {
  const Graph pieces = finest_graph(lattice, links);
  return build_graph(first_node.size() - 1, [&](u32 own, RowBuilder& row) {
    if (own < pieces.node_count()) {
      for (const auto [to, weight] : pieces.row(own)) {
        row.add_new(lattice.cells.is_ghost(to) ? aggregate_of_ghost[to - pieces.node_count()] : to,
                    weight * std::max(mobilities[own], mobilities[to]));
      }
    }
    for_each_face(*this, own, [&](u32 other, float conductance) {
      if (other != END_NODE && aggregate[other] != own)
        row.add(aggregate[other], static_cast<float>(face_weight * conductance));
    });
  });
}

HostArray<float> GreyMesh::anchors(std::span<const float> mobilities, double face_weight) const {
  HostArray<float> anchors = anchors_of(lattice.cells, links);
  anchors.resize(first_node.size() - 1, 0);
  parallel_for(anchors.size(), 8 * kPiecesPerTask, [&](std::size_t own) {
    if (own < lattice.cells.pieces().size()) anchors[own] *= mobilities[own];
    for_each_face(*this, own, [&](u32 other, float conductance) {
      if (other == END_NODE) anchors[own] += static_cast<float>(face_weight * conductance);
    });
  });
  return anchors;
}

}  // namespace pumice
