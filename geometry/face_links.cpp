// The irregular links: those through the faces of the box.
#include "geometry/face_links.hpp"

#include <algorithm>

#include "geometry/adjacency.hpp"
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
  return {cells.pieces()[piece].cell(bit_of(voxel)), piece, static_cast<std::uint8_t>(direction)};
}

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
    for (int q = 1; q < cells.linking().directions; q += 2) {
      const Int3 ahead = periodic_neighbour(voxel, q, cells.box(), periodic);
      if (ahead == neighbour_of(voxel, q) || !is_linked(cells, voxel, q, periodic)) continue;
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
      if (partner < voxel || !cells.contains(partner)) continue;
      links.push_back(
          {{end_at(cells, voxel, q), end_at(cells, partner, direction_of(back[kX], back[kY], back[kZ]))}, true});
    }
  });
}

}  // namespace pumice
