// The irregular links: those through the faces of the box, and those to other processes.
#include "geometry/face_links.hpp"

#include <algorithm>
#include <map>

#include "geometry/adjacency.hpp"
#include "platform/sorting.hpp"
#include "platform/threads.hpp"

namespace pumice {
namespace {

// Calls body(voxel, links) for each cell on a face, and joins the links in the order of the cells.
template <class Body>
std::vector<IrregularLink> collect_on_faces(const Cells& cells, const Body& body) {
  constexpr std::size_t kPiecesPerTask = 4096;
  std::vector<std::vector<IrregularLink>> lists(cells.pieces().size() / kPiecesPerTask + 1);
  parallel_for(cells.pieces().size(), kPiecesPerTask, [&](std::size_t p) {
    const Piece& piece = cells.pieces()[p];
    for_each_bit(face_voxels(cells.box(), piece),
                 [&](int bit) { body(voxel_of(piece.origin, bit), lists[p / kPiecesPerTask]); });
  });
  std::vector<IrregularLink> links;
  for (const auto& list : lists) links.insert(links.end(), list.begin(), list.end());
  return links;
}

IrregularLink::End end_at(const Cells& cells, const Int3& voxel, int direction) {
  const PieceIndex piece = cells.piece_at(voxel);
  return {cells.held_pieces()[piece].cell(bit_of(voxel)), piece, static_cast<std::uint8_t>(direction)};
}

bool is_ghost_at(const Cells& cells, const Int3& voxel) { return cells.is_ghost(cells.brick(voxel).first_piece); }

}  // namespace

VoxelBits face_voxels(const Int3& box, const Piece& piece) {
  VoxelBits faces = 0;
  for (const Axis axis : kAxes) faces |= voxels_on_face(box, piece, axis, 0) | voxels_on_face(box, piece, axis, 1);
  return faces;
}

Int3 periodic_neighbour(const Int3& voxel, int q, const Int3& box, const Periodic& periodic) {
  Int3 ahead = neighbour_of(voxel, q);
  const Int3 inside = wrapped(ahead, box);
  for (const Axis axis : kAxes) ahead[axis] = periodic[axis] ? inside[axis] : ahead[axis];
  return ahead;
}

bool is_linked(const Cells& cells, const Int3& voxel, int q, const Periodic& periodic) {
  if (const ThinWalls* walls = cells.linking().thin_walls.get()) {
    const ThinWalls::BrickCuts* cuts = walls->find(voxel);
    if (cuts != nullptr && ((*cuts)[q] >> bit_of(voxel) & 1) != 0) return false;
  }
  return has_path(q, [&](int step) { return cells.contains(periodic_neighbour(voxel, step, cells.box(), periodic)); });
}

std::vector<IrregularLink> periodic_links(const Cells& cells, const Periodic& periodic) {
  if (periodic == Periodic{}) return {};
  return collect_on_faces(cells, [&](const Int3& voxel, std::vector<IrregularLink>& links) {
    for (int q = 1; q < cells.linking().directions; ++q) {
      const Int3 ahead = periodic_neighbour(voxel, q, cells.box(), periodic);
      if (ahead == neighbour_of(voxel, q) || (q % 2 == 0 && !is_ghost_at(cells, ahead))) continue;
      if (!is_linked(cells, voxel, q, periodic)) continue;
      links.push_back({{end_at(cells, voxel, q), end_at(cells, ahead, opposite(q))}, false});
    }
  });
}

std::vector<IrregularLink> pressure_links(const Cells& cells, Axis axis) {
  return collect_on_faces(cells, [&](const Int3& voxel, std::vector<IrregularLink>& links) {
    if (voxel[axis] != 0 && voxel[axis] != cells.box()[axis] - 1) return;
    for (int q = 1; q < kDirections; ++q) {
      Int3 partner = neighbour_of(voxel, q);
      if (partner[axis] >= 0 && partner[axis] < cells.box()[axis]) continue;
      // The mirror image of the voxel ahead lies in the face, and sends back along the same outward component.
      partner[axis] = voxel[axis];
      Int3 back = neighbour_of({}, opposite(q));
      back[axis] = -back[axis];
      if (!cells.contains(partner) || (partner < voxel && !is_ghost_at(cells, partner))) continue;
      links.push_back(
          {{end_at(cells, voxel, q), end_at(cells, partner, direction_of(back[kX], back[kY], back[kZ]))}, true});
    }
  });
}

VoxelBits border_voxels(const Cells& cells, const Piece& piece) {
  if (cells.held_count() == cells.count()) return 0;
  VoxelBits border = 0;
  for (const VoxelBits leaving : BrickLinks(cells, piece.origin).to_ghosts()) border |= leaving & piece.voxels;
  const Periodic& periodic = cells.linking().periodic;
  for_each_bit(periodic == Periodic{} ? 0 : face_voxels(cells.box(), piece) & ~border, [&](int bit) {
    for (int q = 1; q < cells.linking().directions; ++q) {
      const Int3 ahead = periodic_neighbour(voxel_of(piece.origin, bit), q, cells.box(), periodic);
      if (cells.contains(ahead) && is_ghost_at(cells, ahead)) border |= VoxelBits{1} << bit;
    }
  });
  return border;
}

// A peer's links are sorted by their ends in the earlier process.
BorderLinks::BorderLinks(const Cells& cells, std::span<const IrregularLink> links) {
  using Keyed = std::pair<std::uint64_t, End>;
  std::map<int, std::vector<Keyed>> by_peer;
  const auto add = [&, rank = team::rank()](const IrregularLink& link) {
    const auto& [own, other] = link.ends;
    const int peer = cells.piece_halo().owner(other.piece);
    const IrregularLink::End& earlier = rank < peer ? own : other;
    by_peer[peer].emplace_back(std::uint64_t{earlier.cell} << 8 | earlier.direction,
                               End{own.cell, own.direction, link.negate});
  };
  for (const IrregularLink& link : links) {
    if (cells.is_ghost(link.ends[1].piece)) add(link);
  }
  std::vector<PieceIndex> beside_ghosts = cells.piece_halo().sent;
  sort_without_repeats(beside_ghosts);
  for (const PieceIndex p : beside_ghosts) {
    const Piece& piece = cells.pieces()[p];
    BrickLinks(cells, piece.origin).for_each_bundle_outside(piece.voxels, [&](const LinkBundle& bundle) {
      const auto q = static_cast<std::uint8_t>(bundle.direction);
      for_each_bit(cells.is_ghost(bundle.to_piece) ? bundle.from : 0, [&](int bit) {
        const CellIndex other = cells.held_pieces()[bundle.to_piece].cell(bit + bundle.shift);
        add({{{{piece.cell(bit), p, q}, {other, bundle.to_piece, static_cast<std::uint8_t>(opposite(q))}}}, false});
      });
    });
  }
  for (auto& [peer, list] : by_peer) {
    std::ranges::sort(list, {}, &Keyed::first);
    peers.push_back({peer, list.size(), list.size()});
    for (const Keyed& keyed : list) ends.push_back(keyed.second);
  }
}

}  // namespace pumice
