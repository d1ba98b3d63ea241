// The parts of the fluid that links hold together.
#pragma once

#include "geometry/face_links.hpp"
#include "geometry/graph.hpp"

namespace pumice {

// A thin wall may run through a piece, so near one each cell has a label of its own.
class LinkedParts {
 public:
  LinkedParts(const Cells& cells, const Periodic& periodic);

  [[nodiscard]] std::size_t count() const { return labels_.count; }
  [[nodiscard]] std::uint32_t part(PieceIndex piece, int bit) const { return labels_.of_node[node(piece, bit)]; }

  // Calls body(part, voxels) for sets of voxels that make up a piece.
  template <class Body>
  void for_each_share(PieceIndex piece, const Body& body) const {
    const VoxelBits voxels = pieces_[piece].voxels;
    if (!is_split(piece)) return body(part(piece, 0), voxels);
    for_each_bit(voxels, [&](int bit) { body(part(piece, bit), VoxelBits{1} << bit); });
  }

  // For each own piece. Parts that share a piece have one label.
  [[nodiscard]] Labels of_pieces() const;

 private:
  [[nodiscard]] bool is_split(PieceIndex piece) const { return first_node_[piece + 1] - first_node_[piece] > 1; }
  [[nodiscard]] std::uint32_t node(PieceIndex piece, int bit) const {
    return first_node_[piece] + (is_split(piece) ? rank_of(pieces_[piece].voxels, bit) : 0);
  }

  std::span<const Piece> pieces_;
  std::size_t own_pieces_;
  std::vector<std::uint32_t> first_node_{0};
  Labels labels_;
};

}  // namespace pumice
