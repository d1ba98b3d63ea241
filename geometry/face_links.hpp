// The irregular links: those through the faces of the box, and those to other processes.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "geometry/cells.hpp"

namespace pumice {

// What either end sends along its direction arrives at the other, with its sign reversed if `negate`. The two ends
// may be the same. The second may be a ghost, whose owner then has the link too.
struct IrregularLink {
  struct End {
    CellIndex cell;
    PieceIndex piece;
    std::uint8_t direction;
  };
  std::array<End, 2> ends;
  bool negate;
};

// The voxels of a piece that lie on the low (side 0) or the high (side 1) face across an axis.
constexpr VoxelBits voxels_on_face(const Int3& box, const Piece& piece, Axis axis, int side) {
  const int layer = side * (box[axis] - 1) - piece.origin[axis];
  return layer >= 0 && layer < kBrickEdge ? piece.voxels & brick_layer(axis, layer) : 0;
}

// Those that lie on any face.
VoxelBits face_voxels(const Int3& box, const Piece& piece);

// The voxel that lies along q, which may be outside the box only on an axis that does not wrap.
Int3 periodic_neighbour(const Int3& voxel, int q, const Int3& box, const Periodic& periodic);

// Whether a cell is linked along q, by a regular link or through a periodic face.
bool is_linked(const Cells& cells, const Int3& voxel, int q, const Periodic& periodic);

// Joins each periodic face to the opposite one.
std::vector<IrregularLink> periodic_links(const Cells& cells, const Periodic& periodic = {true, true, true});

// Holds the density at 0 on the two faces across `axis`, by making them mirror planes that reverse the sign. With a
// body force along the axis, this equals the periodic flow through the sample and its mirror image. It needs the linear
// equilibrium.
std::vector<IrregularLink> pressure_links(const Cells& cells, Axis axis);

// The voxels of a piece that may have a link to a ghost: inside the box, or through a face that the cells' linking
// wraps.
VoxelBits border_voxels(const Cells& cells, const Piece& piece);

// The ends of the links to other processes, in an order that both sides agree on.
struct BorderLinks {
  // Takes those among the links, and all that would be regular if one process had both ends.
  BorderLinks(const Cells& cells, std::span<const IrregularLink> links);

  struct End {
    CellIndex cell;
    std::uint8_t direction;
    bool negate;
  };

  std::vector<Peer> peers;
  std::vector<End> ends;
};

}  // namespace pumice
